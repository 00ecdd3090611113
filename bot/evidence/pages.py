"""The pages behind search results, fetched once for all the claims that want them."""

import asyncio
import datetime as dt
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from cachetools import TLRUCache
from yarl import URL

from bot.evidence.outside import Outside
from bot.settings.sources import SourceSettings
from pipeline.limits import Refused
from pipeline.sources.evidence import TYPES, read_evidence
from pipeline.sources.fetcher import Fetcher, FetchError, Response
from pipeline.sources.fields import is_on
from pipeline.sources.page import Page
from pipeline.sources.service import SourceError

log = logging.getLogger(__name__)

PAGE_LASTS = dt.timedelta(minutes=10)
"""Well short of the hour after which a claim is looked at again."""
FAILURE_LASTS = dt.timedelta(minutes=1)
_CACHE_CHARS = 16_000_000
_ENTRY_CHARS = 2_000
"""What an entry costs beside its text, so that failures are bounded too."""
_AT_ONCE = 24
_WIKIPEDIA_AT_ONCE = 2
_WIKIPEDIA_RESERVE = 2


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    """Where the link led, as far as it was followed."""
    page: Page | None = None


class ResultPages:
    """It has connections and threads of its own, so that no user's link waits behind evidence."""

    def __init__(
        self, settings: SourceSettings, outside: Outside, clock: Callable[[], dt.datetime]
    ) -> None:
        self._settings = settings
        self._outside = outside
        self._fetcher = Fetcher(
            timeout=outside.timeout,
            allowed=settings.allow_hosts,
            contact=settings.contact,
            online=settings.online,
        )
        self._parsers = ThreadPoolExecutor(2, thread_name_prefix="evidence")
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._wikipedia_places = asyncio.Semaphore(_WIKIPEDIA_AT_ONCE)
        self._visiting: dict[str, asyncio.Task[None]] = {}
        self._visits: TLRUCache[str, Visit] = TLRUCache(
            _CACHE_CHARS, _expiry, lambda: clock().timestamp(), _size
        )

    async def visit(self, urls: Sequence[str]) -> dict[str, Visit]:
        """Those that are done in half the timeout. The rest go on, for the next claim to use."""
        for url in urls:
            if url not in self._visits and url not in self._visiting:
                self._visiting[url] = asyncio.create_task(self._remember(url))
        if waiting := [self._visiting[url] for url in urls if url in self._visiting]:
            await asyncio.wait(waiting, timeout=self._outside.timeout / 2)
        return {url: visit for url in urls if (visit := self._visits.get(url))}

    def is_wikipedia(self, url: str) -> bool:
        return is_on(url, ("wikipedia.org",)) or bool(self._own(url))

    async def close(self) -> None:
        tasks = list(self._visiting.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._parsers.shutdown(wait=False, cancel_futures=True)
        await self._fetcher.close()

    async def _remember(self, url: str) -> None:
        visit = Visit(url)
        try:
            async with asyncio.timeout(self._outside.timeout), self._places:
                response = await self._fetch(url)
                visit = Visit(response.url)
                if not (self._settings.blocks(response.url) or _sent_home(url, response.url)):
                    loop = asyncio.get_running_loop()
                    page = await loop.run_in_executor(self._parsers, read_evidence, response)
                    visit = replace(visit, page=page)
        except SourceError:
            # Wikipedia had no turn to spare, which says nothing about the page.
            return
        except (FetchError, Refused, TimeoutError) as error:
            log.debug("A result keeps its snippet: %r", error)
        except Exception as error:
            self._outside.failures.failed(log, "Reading a result", error)
        finally:
            del self._visiting[url]
        self._visits[url] = visit

    async def _fetch(self, url: str) -> Response:
        blocked = self._settings.blocks
        if not self.is_wikipedia(url):
            return await self._fetcher.get(url, until=blocked, skim=TYPES)
        async with self._wikipedia_places:
            self._outside.wikimedia.spare_turn(_WIKIPEDIA_RESERVE)
            response = await self._fetcher.get(url, own=self._own(url), until=blocked, skim=TYPES)
        self._outside.wikimedia.heed(response)
        return response

    def _own(self, url: str) -> str:
        """The operator's Wikipedia, which may be private, where this is one of its articles."""
        base = self._settings.wikipedia_url
        with suppress(ValueError):
            if base and str(URL(url)).startswith(str(URL(f"{base}/wiki/"))):
                return base
        return ""


def _sent_home(asked: str, answered: str) -> bool:
    """Many sites answer for a page that is gone with a redirect to their front page."""
    return URL(answered).path_qs == "/" != URL(asked).path_qs


def _expiry(url: str, visit: Visit, now: float) -> float:
    return now + (PAGE_LASTS if visit.page else FAILURE_LASTS).total_seconds()


def _size(visit: Visit) -> int:
    return _ENTRY_CHARS + len(visit.url) + (len(visit.page.text) if visit.page else 0)
