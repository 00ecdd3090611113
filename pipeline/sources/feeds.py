"""RSS and Atom: fact-checkers' new pages, and official press releases."""

import asyncio
import calendar
import datetime as dt
import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass

import feedparser

from pipeline.sources.fields import is_web, text_of
from pipeline.sources.service import Service, SourceError
from pipeline.types import Account, Post

_ITEMS = 100
_POST_CHARS = 2_000
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class Item:
    link: str
    title: str
    summary: str
    time: dt.datetime | None


async def read_feed(service: Service, url: str, cursor: str | None) -> tuple[list[Item], str]:
    """A feed's items, or none where it is unchanged since `cursor`; and the next cursor."""
    response = await service.get(url, json.loads(cursor or "{}"))
    if response.status == 304:
        return [], cursor or "{}"
    items = await asyncio.to_thread(items_in, response.body, response.url)
    return items, json.dumps(conditions_in(response.headers))


def conditions_in(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that ask for this answer again only if it has changed."""
    return {
        condition: value
        for header, condition in _CONDITIONS.items()
        if (value := headers.get(header, "")) and value.isascii()
    }


def items_in(body: bytes, url: str) -> list[Item]:
    # Given a string, feedparser would fetch it or open it as a file.
    stream = io.BytesIO(body.lstrip())
    try:
        feed = feedparser.parse(stream, response_headers={"content-location": url})
    except (ValueError, OverflowError):
        raise SourceError("its feed is malformed") from None
    if not feed.get("version"):
        raise SourceError("it did not answer with a feed")
    return [
        Item(
            link,
            text_of(entry.get("title", "")),
            text_of(entry.get("summary", "")),
            _time(entry.get("published_parsed") or dict(entry).get("updated_parsed")),
        )
        for entry in feed.entries[:_ITEMS]
        if is_web(link := entry.get("link", ""))
    ]


def press_releases(items: list[Item], account: Account) -> list[Post]:
    """Undated items are left out: an old release must not pass for an answer to today's rumour."""
    return [
        Post(
            account.platform,
            account.handle,
            # Some feeds give every item the same link.
            hashlib.sha256(f"{item.link} {item.title}".encode()).hexdigest()[:24],
            text[:_POST_CHARS],
            item.time,
            item.link,
            account.name,
        )
        for item in items
        if item.time and (text := _joined(item.title, item.summary))
    ]


def _joined(title: str, summary: str) -> str:
    if summary.startswith(title) or not summary:
        return summary or title
    return f"{title}{'' if title[-1] in '.!?' else '.'} {summary}"


def _time(parts: tuple[int, ...] | None) -> dt.datetime | None:
    if not parts or not 1971 <= parts[0] <= 3000:
        return None
    return dt.datetime.fromtimestamp(calendar.timegm(parts), dt.UTC)
