"""Links, screenshots and attached documents, turned into the text that they hold."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.evidence.outside import Outside
from bot.settings.sources import SourceSettings
from pipeline.claims.links import canonical
from pipeline.defense.sites import Reliability, reliability
from pipeline.limits import URL_CHARS, require_within
from pipeline.sources import politifact
from pipeline.sources.article import opening_of, read_article, read_file, read_text, require_simple
from pipeline.sources.claimreview import claim_reviews
from pipeline.sources.documents.reading import is_packed
from pipeline.sources.fetcher import FetchError, Response
from pipeline.sources.fields import is_on
from pipeline.sources.page import Kind, Page, Satire, Unreadable
from pipeline.sources.screenshot import Screenshots
from pipeline.sources.walls import REGION
from pipeline.sources.x import POST_LINK, XReader, read_post
from pipeline.types import FactCheck, site_of

Result = TypeVar("Result")

_LONGEST_WAIT = 60
_HTML = ("text/html", "application/xhtml+xml")
_TEXT = ("text/plain", "text/vtt", "text/markdown", "application/x-subrip")
_STATUSES = {
    401: "it asks for a login",
    402: "it is behind a paywall",
    403: "it asks for a login or blocks automated readers",
    404: "there is no such page",
    410: "the page was removed",
    451: REGION,
}


class AttachmentReader:
    def __init__(self, settings: SourceSettings, outside: Outside) -> None:
        self._trusted = settings.trusted_publishers
        self._politifact = settings.politifact_url or "https://www.politifact.com"
        self._preferred = settings.prefer_sites
        self._outside = outside
        self._screenshots = Screenshots()
        # Few threads bound the memory that large pages and pictures can take together.
        self._parsers = ThreadPoolExecutor(2, thread_name_prefix="page")
        self._ocr = ThreadPoolExecutor(1, thread_name_prefix="ocr")
        self._documents = ThreadPoolExecutor(2, thread_name_prefix="document")

    async def link(self, url: str, x: XReader | None) -> Page:
        require_within(len(url), URL_CHARS, "That link")
        url = canonical(url)
        if post := _post_in(url):
            return await read_post(url, post[1], x, self._outside.oembed)
        self._require_serious(url)
        response = await self._fetch(url, "link")
        self._require_serious(response.url)
        # A shortened link may lead to a post, whose own page is only a login wall.
        if _post_in(response.url):
            return await self.link(response.url, x)
        _require_success(response, "link")
        if is_packed(response.body):
            return await self._document(response.body, response.url)
        if response.content_type.startswith("image/"):
            return Page(Kind.IMAGE, (await self.image(response.body)).text, response.url)
        return await _off_the_loop(self._parsers, "link", lambda: self._page(response))

    async def image(self, image: bytes | str) -> Page:
        """An attachment, or its address. One that proves to be a document is read as that."""
        if isinstance(image, str):
            response = await self._fetch(image, "attachment")
            _require_success(response, "attachment")
            image = response.body
        if is_packed(image):
            return await self._document(image, None)
        data = image
        text = await _off_the_loop(self._ocr, "image", lambda: self._screenshots.read(data))
        return Page(Kind.IMAGE, text)

    def close(self) -> None:
        for threads in (self._parsers, self._ocr, self._documents):
            threads.shutdown(wait=False, cancel_futures=True)

    def _require_serious(self, url: str) -> None:
        site = site_of(url)
        if reliability(site, self._preferred) is Reliability.SATIRE:
            raise Satire(site)

    async def _document(self, data: bytes, url: str | None) -> Page:
        return await _off_the_loop(self._documents, "file", lambda: read_file(data, url))

    async def _fetch(self, url: str, what: str) -> Response:
        try:
            return await self._outside.fetcher.get(url, until=_post_in)
        except FetchError as error:
            raise Unreadable(str(error), what) from None

    def _page(self, response: Response) -> Page:
        if response.content_type in _TEXT:
            return read_text(response.text(), response.url)
        if response.content_type not in _HTML:
            raise Unreadable("it is not a web page, a picture, a PDF or a .docx")
        page = opening_of(response.text())
        require_simple(page)
        if checks := self._rulings(page, response.url):
            first = checks[0]
            return Page(
                Kind.FACT_CHECK,
                first.statement,
                first.url,
                first.title,
                first.speaker,
                first.stated,
                tuple(checks),
            )
        return read_article(page, response.url)

    def _rulings(self, page: str, url: str) -> list[FactCheck]:
        if site_of(url) == site_of(self._politifact) and (
            link := politifact.ruling_link(url, self._politifact)
        ):
            try:
                check = politifact.read_ruling(page, link)
            except politifact.LayoutError:
                # Read as an article, a debunk would seem to assert the claim that it opens with.
                raise Unreadable("its ruling could not be made out") from None
            return [check] if check else []
        return claim_reviews(page, canonical(url)) if is_on(url, self._trusted) else []


def _post_in(url: str) -> re.Match[str] | None:
    return POST_LINK.fullmatch(canonical(url))


def _require_success(response: Response, what: str) -> None:
    if response.status != 200:
        reason = _STATUSES.get(response.status, f"it answered HTTP {response.status}")
        raise Unreadable(reason, what)


async def _off_the_loop(
    threads: ThreadPoolExecutor, what: str, work: Callable[[], Result]
) -> Result:
    try:
        running = asyncio.get_running_loop().run_in_executor(threads, work)
        return await asyncio.wait_for(running, _LONGEST_WAIT)
    except TimeoutError:
        raise Unreadable("it took too long to read", what) from None
