"""Posts on X: through the API where the bot has keys, and through oEmbed where it has none."""

import re
from collections.abc import Sequence
from typing import Protocol

from bs4 import BeautifulSoup
from pydantic import BaseModel

from pipeline.sources.fields import day_in, text_of
from pipeline.sources.page import Kind, Page, Unreadable
from pipeline.sources.service import Refusal, Service, SourceError
from pipeline.types import Post

POST_LINK = re.compile(r"https://x\.com/\w+/status/(\d+)")
"""Matches the canonical form of a link."""
_PICTURE = re.compile(r"pic\.(?:twitter|x)\.com/\w+")
_GONE = "that post is deleted or protected"


class XReader(Protocol):
    """X's API, which charges for each post read. Every method raises `SourceError`."""

    async def post(self, id: str, /) -> Post | None: ...

    async def timeline(self, handle: str, since_id: str | None, /) -> Sequence[Post]:
        """Oldest first."""

    async def missing(self, ids: Sequence[str], /) -> set[str]:
        """Those that are no longer on X."""


class _Embed(BaseModel):
    html: str
    author_url: str = ""


async def read_post(url: str, post_id: str, api: XReader | None, oembed: Service) -> Page:
    try:
        page = await _by_api(url, post_id, api) if api else await _by_oembed(url, oembed)
    except SourceError:
        # The API may be at its spending cap, and oEmbed is free.
        page = await _by_oembed(url, oembed)
    if not page.text:
        raise Unreadable("that post has no text; send its picture as a screenshot")
    return page


async def _by_api(url: str, post_id: str, api: XReader) -> Page:
    if (post := await api.post(post_id)) is None:
        raise Unreadable(_GONE)
    return Page(Kind.POST, post.text, post.url or url, author=post.handle, date=post.time.date())


async def _by_oembed(url: str, oembed: Service) -> Page:
    try:
        embed = await oembed.ask("/oembed", {"url": url, "omit_script": 1, "dnt": 1}, _Embed)
    except SourceError as error:
        gone = isinstance(error, Refusal) and error.status in (403, 404)
        raise Unreadable(_GONE if gone else f"X was asked, but {error}") from None
    soup = BeautifulSoup(embed.html, "lxml")
    text = " ".join(text_of(p.decode_contents()) for p in soup.select("blockquote p"))
    dates = [day_in(anchor.get_text()) for anchor in soup.select("blockquote > a")]
    # The handle in a link can be anything: X goes by the number alone.
    author = embed.author_url.rpartition("/")[2] or None
    date = dates[-1] if dates else None
    return Page(Kind.POST, _PICTURE.sub("", text).strip(), url, author=author, date=date)
