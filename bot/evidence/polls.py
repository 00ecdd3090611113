"""What is polled in the background: fact-checkers' feeds, PolitiFact's archive, and accounts."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable

from bot.evidence.datacommons import DataCommons
from bot.evidence.failures import reason_for
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from pipeline.claims.links import canonical
from pipeline.limits import Refused
from pipeline.sources import datacommons, politifact
from pipeline.sources.article import require_simple
from pipeline.sources.claimreview import claim_reviews
from pipeline.sources.feeds import read_feed
from pipeline.sources.fetcher import Response
from pipeline.sources.fields import is_on
from pipeline.sources.politifact import LayoutError
from pipeline.sources.service import Refusal, Service, SourceError
from pipeline.types import FactCheck
from storage.crawl import Crawl, Visit
from storage.cursors import Cursors
from storage.database import StorageError

log = logging.getLogger("bot.polls")
Job = Callable[[], Awaitable[None]]

ARCHIVE = "PolitiFact archive"
_FAILURES_BEFORE_ALERT = 3
_FIRST_RETRY = dt.timedelta(minutes=10)
_DAY = dt.timedelta(days=1)
_BACKFILL_EVERY = dt.timedelta(minutes=5)
_BACKFILL_PAGES = 25
_FEED_PAGES = 40
_PURGE_EVERY = dt.timedelta(hours=1)


class Polls:
    """Any job may be cancelled at any point: a page stays queued until its ruling is indexed."""

    def __init__(
        self,
        gatherer: Gatherer,
        known: KnownClaims,
        *,
        on_rulings: Callable[[list[FactCheck]], Awaitable[object]],
        on_alert: Callable[[str, str], Awaitable[object]],
    ) -> None:
        self._gatherer = gatherer
        self._settings = gatherer.settings
        self._outside = gatherer.outside
        self._clock = gatherer.clock
        self._known = known
        self._on_rulings = on_rulings
        self._on_alert = on_alert
        self.commons = DataCommons(gatherer, known)
        self._crawl = Crawl(gatherer.db)
        self._cursors = Cursors(gatherer.db)

    def jobs(self) -> list[tuple[Job, dt.timedelta]]:
        """Each job with its interval."""
        if not self._settings.online:
            return []
        every = self._settings.poll_interval
        polls = [(job, every) for job in (self.politifact, self.feeds, self.accounts, self.fill)]
        return [*polls, (self.backfill, _BACKFILL_EVERY), (self.purge, _PURGE_EVERY)]

    async def politifact(self) -> None:
        if site := self._outside.politifact:
            await self._poll(site, site.base + politifact.FEED)

    async def feeds(self) -> None:
        await asyncio.gather(*(self._poll(site, site.base) for site in self._outside.feeds))

    async def backfill(self) -> None:
        """Read a few more pages of the archive. Its sitemap is read again each day, for gaps."""
        if not (site := self._outside.politifact) or not self._settings.backfill:
            return
        today = self._clock().date().isoformat()
        if await self._cursors.get(ARCHIVE) != today:
            await self._crawl.offer(site.base, [site.base + politifact.SITEMAP], news=False)
            await self._crawl.again(f"{site.base}/wp-sitemap")
            await self._cursors.set(ARCHIVE, today)
        await self._reporting(ARCHIVE, self._work(ARCHIVE, site, news=False))

    async def fill(self) -> None:
        """Read Data Commons' feed once a day. Indexing resumes whether or not it answers."""
        if self._settings.fills:
            if await self.commons.is_due():
                await self._reporting(datacommons.NAME, self.commons.refresh())
            await self.commons.index()

    async def accounts(self) -> None:
        await self._gatherer.official.poll(self._gatherer.inquiry())

    async def purge(self) -> None:
        await self._gatherer.official.purge(self._gatherer.inquiry())

    async def _poll(self, site: Service, feed: str) -> None:
        async def poll() -> int:
            items, cursor = await read_feed(site, feed, await self._cursors.get(feed))
            # A feed is only for finding pages: its own text is sometimes a summary, not the claim.
            links = self._pages(site, [item.link for item in reversed(items)])
            unread = [u for u in links if await self._crawl.has(u) or not await self._known.has(u)]
            await self._crawl.offer(site.base, unread, news=True)
            await self._cursors.set(feed, cursor)
            return await self._work(site.name, site, news=True)

        await self._reporting(site.name, poll())

    def _pages(self, site: Service, links: list[str]) -> list[str]:
        if site is self._outside.politifact:
            pages = [page for link in links if (page := politifact.ruling_link(link, site.base))]
            fault = "none of its feed's links looks like a fact-check"
        else:
            trusted = self._settings.trusted_publishers
            pages = [canonical(link) for link in links if is_on(link, trusted)]
            fault = "its feed links to no site in sources.trusted_publishers"
        if links and not pages:
            raise SourceError(fault)
        return pages

    async def _work(self, name: str, site: Service, *, news: bool) -> int:
        """Read the pages that are due, and say how many are left waiting for another try."""
        for _ in range(_FEED_PAGES if news else _BACKFILL_PAGES):
            if not (visit := await self._crawl.next(site.base, self._clock(), news=news)):
                break
            try:
                await self._read(site, visit.url, news=news)
            except (LayoutError, Refused) as error:
                await self._postpone(visit)
                await self._on_alert(
                    f"{name} layout",
                    f"{name}: could not read {visit.url}: {error}. The site's layout may have "
                    "changed. The page will be tried again; if this persists, upgrade Claimcourt.",
                )
                if not news:
                    break
            except SourceError as error:
                await self._unanswered(site, visit, error, news=news)
            except Exception:
                # Left first in the queue, the page would keep every later one from being read.
                await self._postpone(visit)
                raise
            else:
                await self._crawl.done(visit.url, news=news)
        return await self._crawl.failing(site.base, news=news)

    async def _read(self, site: Service, url: str, *, news: bool) -> None:
        ours = site is self._outside.politifact
        if ours and not politifact.ruling_link(url, site.base):
            page = await site.get(url)
            links = await asyncio.to_thread(
                lambda: politifact.read_index(page.text(), url, site.base)
            )
            unread = [link for link in links if not await self._known.has(link)]
            await self._crawl.offer(site.base, unread, news=False)
        elif news or not await self._known.has(url):
            checks = await asyncio.to_thread(self._rulings, await site.get(url), url, ours)
            await self._known.add(checks)
            if news and (rulings := [check for check in checks if check.rating]):
                await self._on_rulings(rulings)

    def _rulings(self, response: Response, url: str, ours: bool) -> list[FactCheck]:
        page = response.text()
        require_simple(page)
        if ours:
            return [check] if (check := politifact.read_ruling(page, url)) else []
        if not is_on(response.url, self._settings.trusted_publishers):
            return []
        # Fact-checkers' feeds also carry news and essays, which have no markup and no ruling.
        return claim_reviews(page, url)

    async def _unanswered(
        self, site: Service, visit: Visit, error: SourceError, *, news: bool
    ) -> None:
        """A page that is gone is given up after a few tries. Any other failure ends the round."""
        gone = isinstance(error, Refusal) and error.status in (404, 410)
        if gone and visit.url == site.base + politifact.SITEMAP:
            # The earlier site had no sitemap, only its list.
            await self._crawl.offer(site.base, [site.base + politifact.LIST], news=False)
            await self._crawl.done(visit.url, news=news)
        elif gone and visit.attempts + 1 >= _FAILURES_BEFORE_ALERT:
            log.warning("%s is gone", visit.url)
            await self._crawl.done(visit.url, news=news)
        else:
            await self._postpone(visit)
            if visit.attempts + 1 == _FAILURES_BEFORE_ALERT:
                await self._on_alert(site.name, f"{site.name}: cannot fetch {visit.url}: {error}.")
            if not gone:
                raise error

    async def _postpone(self, visit: Visit) -> None:
        wait = min(_FIRST_RETRY * 2 ** min(visit.attempts, 10), _DAY)
        await self._crawl.retry(visit.url, self._clock() + wait)

    async def _reporting(self, name: str, work: Awaitable[int | None]) -> None:
        try:
            waiting = await work
        except StorageError:
            raise
        except Exception as error:
            self._outside.failures.failed(log, name, error)
            reason = reason_for(error)
            if await self._cursors.failed(name, reason) == _FAILURES_BEFORE_ALERT:
                await self._on_alert(name, f"{name} keeps failing: {reason}. The bot keeps trying.")
            return
        await self._cursors.succeeded(name, self._clock())
        if waiting:
            await self._cursors.failed(name, f"pages waiting for another try: {waiting}")
