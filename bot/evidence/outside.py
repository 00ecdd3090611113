"""The outside services that the settings turn on, each with its rate limit."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.evidence.failures import FailureLog, reason_for
from bot.settings.sources import SourceSettings
from pipeline.sources.ddgs import Ddgs
from pipeline.sources.fetcher import Fetcher
from pipeline.sources.search import Search
from pipeline.sources.searxng import Searxng
from pipeline.sources.service import Pace, Service, SourceError
from pipeline.sources.wikipedia import Wikipedia
from pipeline.types import site_of
from storage.cursors import Cursors

log = logging.getLogger("bot.outside")
Found = TypeVar("Found")

GOOGLE = "Google Fact Check"
_CRAWL_PATIENCE = 120.0


class Outside:
    """A service that is turned off is None, or absent from its list."""

    def __init__(self, settings: SourceSettings) -> None:
        self.timeout = settings.timeout.total_seconds()
        self.failures = FailureLog()
        self.fetcher = fetcher = Fetcher(
            timeout=self.timeout,
            allowed=settings.allow_hosts,
            contact=settings.contact,
            online=settings.online,
        )
        # Scraping cannot be interrupted, so it has threads of its own to hang in.
        self._threads = ThreadPoolExecutor(24, thread_name_prefix="search")
        self._spare_threads = ThreadPoolExecutor(3, thread_name_prefix="extra-search")
        # One limit covers Wikipedia's searches, its articles and Wikidata.
        self.wikimedia = Pace(60 / 200, 20) if settings.contact else Pace(60 / 10, 10)
        delay = settings.crawl_delay.total_seconds()
        patience = _CRAWL_PATIENCE + 2 * delay

        def service(name: str, url: str, pace: Pace, wait: float | None = None) -> Service | None:
            return Service(name, url, fetcher, pace, wait) if url and settings.online else None

        searches: dict[str, Search] = {
            "ddgs": Ddgs(self._threads, self.timeout, self._spare_threads),
            "wikipedia": Wikipedia("Wikipedia", settings.wikipedia_url, fetcher, self.wikimedia),
            "searxng": Searxng("SearXNG", settings.searxng_url, fetcher, Pace(0.2, 20)),
        }
        self.searches = [s for key, s in searches.items() if key in settings.search]
        self.wikidata = service("Wikidata", settings.wikidata_url, self.wikimedia)
        self.bluesky = service("Bluesky", settings.bluesky_url, Pace(0.2, 20))
        self.google = service(GOOGLE, settings.google_url, Pace(0.2, 20))
        politifact = "" if settings.blocks(settings.politifact_url) else settings.politifact_url
        self.politifact = service("PolitiFact", politifact, Pace(delay), patience)
        feeds = (url for url in settings.feeds if not settings.blocks(url))
        self.feeds = [Service(site_of(url), url, fetcher, Pace(delay), patience) for url in feeds]
        # Links are users' input, so whether they are read is the fetcher's decision.
        self.oembed = Service("X oEmbed", settings.oembed_url, fetcher, Pace(0.5, 20))
        if not settings.online:
            self.searches, self.feeds = [], []
        # At ten requests a minute, Wikipedia's spare turns are better spent on its articles.
        scarce = None if settings.contact else searches["wikipedia"]
        self.roomy_searches = [search for search in self.searches if search is not scarce]

    def press(self) -> Service:
        """For one press feed. With no address it is guarded: anyone can edit one on Wikidata."""
        return Service("press feed", "", self.fetcher, Pace(0))

    async def within_time(self, call: Awaitable[Found]) -> Found:
        try:
            return await asyncio.wait_for(call, self.timeout)
        except TimeoutError:
            raise SourceError(f"it did not answer within {self.timeout:g} seconds") from None

    async def close(self) -> None:
        self.failures.count(after=0)
        for threads in (self._threads, self._spare_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        await self.fetcher.close()


class Inquiry:
    """Calls to several sources, of which any may fail without stopping the others."""

    def __init__(
        self, outside: Outside, cursors: Cursors, clock: Callable[[], dt.datetime]
    ) -> None:
        self._outside = outside
        self._cursors = cursors
        self._clock = clock
        self._failed: set[str] = set()

    @property
    def failed(self) -> tuple[str, ...]:
        return tuple(sorted(self._failed))

    def missed(self, source: str) -> None:
        self._failed.add(source)

    async def ask(self, source: str, call: Awaitable[Found]) -> Found | None:
        """What the source said, or None where it failed. Either is recorded for /status."""
        try:
            found = await self._outside.within_time(call)
        except Exception as error:
            self._outside.failures.failed(log, source, error)
            reason = reason_for(error)
        else:
            self._outside.failures.count()
            await self._cursors.succeeded(source, self._clock())
            return found
        self.missed(source)
        await self._cursors.failed(source, reason)
        return None
