"""Everything that the court asks of the outside world about one claim."""

import asyncio
import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bot.evidence.dossier import within_limits
from bot.evidence.official import OfficialAccounts, OnDeleted, Run
from bot.evidence.outside import Inquiry, Outside
from bot.evidence.pages import ResultPages, Visit
from bot.evidence.reading import AttachmentReader
from bot.evidence.searching import rankings
from bot.settings.sources import SourceSettings
from pipeline.claims.links import canonical, same_page
from pipeline.sources.excerpt import excerpt
from pipeline.sources.fields import is_on, is_web
from pipeline.sources.google import fact_checks
from pipeline.sources.page import Page
from pipeline.sources.results import address, fused, worth_fetching
from pipeline.sources.x import XReader
from pipeline.types import Claim, Evidence, Report
from storage.cursors import Cursors
from storage.database import Database

_RESULTS = 40
_PAGE_CHARS = 100_000


class Gatherer:
    """`run` calls a function with the models. `watch` is how long a check stays open."""

    def __init__(
        self,
        settings: SourceSettings,
        db: Database,
        *,
        run: Run,
        clock: Callable[[], dt.datetime],
        watch: dt.timedelta,
        google_key: str | None = None,
        on_deleted: OnDeleted | None = None,
    ) -> None:
        self.settings = settings
        self.db = db
        self.clock = clock
        self.outside = Outside(settings)
        self.official = OfficialAccounts(settings, db, self.outside, run, clock, watch, on_deleted)
        self._attachments = AttachmentReader(settings, self.outside)
        self._pages = ResultPages(settings, self.outside, clock)
        self._google_key = google_key

    @property
    def x(self) -> XReader | None:
        """X's API, once an adapter with keys has set it."""
        return self.official.x

    @x.setter
    def x(self, reader: XReader | None) -> None:
        self.official.x = reader if self.settings.online else None

    async def read_link(self, url: str) -> Page:
        """Raises `Refused` with the reason, as `read_image` does."""
        return await self._attachments.link(url, self.x)

    async def read_image(self, image: bytes | str) -> Page:
        return await self._attachments.image(image)

    async def gather(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """Reports, official posts and Google's fact-checks, all sought at once."""
        reports, checks, posts = await asyncio.gather(
            self.reports(claim, as_of), self.checks(claim, as_of), self.posts(claim, as_of)
        )
        failed = reports.failed + checks.failed + posts.failed
        return Evidence(reports.reports, checks.checks, posts.posts, failed)

    async def reports(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """The best results as whole pages and the rest as snippets, one report for each page."""
        inquiry = self.inquiry()
        found = await rankings(claim.text, self.outside, inquiry)
        results = await asyncio.to_thread(self._shortlist, found, claim, as_of)
        # Wikipedia's articles have no date, so none can be shown to be older than `as_of`.
        datable = [
            result
            for result in results
            if self._existed(None, as_of) or not self._pages.is_wikipedia(result.url or "")
        ]
        best = worth_fetching(datable, self.settings.prefer_sites)[: self.settings.pages]
        visits = await self._pages.visit(best)
        reports = await asyncio.to_thread(self._read, results, visits, claim, as_of)
        return Evidence(reports=reports, failed=inquiry.failed)

    async def checks(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """Trusted publishers' rulings from Google, where a key is set."""
        google, inquiry = self.outside.google, self.inquiry()
        if not (google and self._google_key):
            return Evidence()
        asking = fact_checks(google, self._google_key, claim.text, self.settings.trusted_publishers)
        found = await inquiry.ask(google.name, asking) or []
        timely = (check for check in found if self._existed(check.published, as_of))
        checks = tuple(check for check in timely if not self.settings.blocks(check.url))
        return Evidence(checks=checks, failed=inquiry.failed)

    async def posts(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """What the entities in a claim said about it. Their accounts are polled from now on."""
        inquiry = self.inquiry()
        found = await self.official.about(claim, as_of, inquiry)
        posts = tuple(post for post in found if not self.settings.blocks(post.url))
        return Evidence(posts=posts, failed=inquiry.failed)

    async def close(self) -> None:
        self._attachments.close()
        await self._pages.close()
        await self.outside.close()

    def inquiry(self) -> Inquiry:
        return Inquiry(self.outside, Cursors(self.db), self.clock)

    def _shortlist(
        self, found: Sequence[Sequence[Report]], claim: Claim, as_of: dt.date | None
    ) -> list[Report]:
        """Preferred sites lead. An undated result stays for now, as its page may have a date."""
        admitted = (
            [
                replace(result, date=None) if self._pages.is_wikipedia(result.url or "") else result
                for result in ranking
                if self._may_cite(result.url, claim)
                and (result.date is None or self._existed(result.date, as_of))
            ]
            for ranking in found
        )
        preferred = self.settings.prefer_sites
        return sorted(fused(admitted), key=lambda r: not is_on(r.url or "", preferred))[:_RESULTS]

    def _read(
        self,
        results: Sequence[Report],
        visits: Mapping[str, Visit],
        claim: Claim,
        as_of: dt.date | None,
    ) -> tuple[Report, ...]:
        """Pages first. Where a link led is known only now, and so is its page's date."""
        pages, snippets = [], []
        for result in results:
            visit = visits.get(result.url or "")
            if visit and not self._may_cite(visit.url, claim):
                continue
            if visit and (page := visit.page):
                text = excerpt(page.text, claim.text, _PAGE_CHARS)
                url = canonical(visit.url) if is_web(visit.url) else result.url
                date = None if self._pages.is_wikipedia(visit.url) else page.date or result.date
                pages.append(Report(text, url, page.title or result.title, date))
            elif result.text:
                snippets.append(result)
        distinct: dict[str, Report] = {}
        for report in (*pages, *snippets):
            distinct.setdefault(address(report.url), report)
        return within_limits(r for r in distinct.values() if self._existed(r.date, as_of))

    def _may_cite(self, url: str | None, claim: Claim) -> bool:
        return not (self.settings.blocks(url) or same_page(url, claim.source_url))

    def _existed(self, published: dt.date | None, as_of: dt.date | None) -> bool:
        if as_of is None:
            return True
        # A page found today with no date on it cannot be shown to be older than today.
        return (published or self.clock().date()).toordinal() <= as_of.toordinal()
