"""Everything that the court asks of the outside world about one claim."""

import asyncio
import datetime as dt
from collections.abc import Callable

from bot.official import OfficialAccounts, OnDeleted, Run
from bot.outside import Inquiry, Outside
from bot.reading import Reading
from bot.settings.sources import SourceSettings
from pipeline.claims.links import canonical, same_page
from pipeline.sources.google import fact_checks
from pipeline.sources.page import Page
from pipeline.sources.search import query_words
from pipeline.sources.x import XReader
from pipeline.types import Claim, Evidence
from storage.cursors import Cursors
from storage.database import Database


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
        self._reading = Reading(settings, self.outside)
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
        return await self._reading.link(url, self.x)

    async def read_image(self, image: bytes | str) -> Page:
        return await self._reading.image(image)

    async def gather(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """Reports, official posts and Google's fact-checks, all sought at once."""
        reports, checks, posts = await asyncio.gather(
            self.reports(claim, as_of), self.checks(claim, as_of), self.posts(claim, as_of)
        )
        failed = reports.failed + checks.failed + posts.failed
        return Evidence(reports.reports, checks.checks, posts.posts, failed)

    async def reports(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        inquiry = self.inquiry()
        searches = self.outside.searches if query_words(claim.text) else []
        found = await asyncio.gather(*(inquiry.ask(s.name, s.search(claim.text)) for s in searches))
        distinct = {
            (canonical(report.url or ""), report.text): report
            for reports in found
            for report in reports or ()
            if self._existed(report.date, as_of) and not same_page(report.url, claim.source_url)
        }
        return Evidence(reports=tuple(distinct.values()), failed=inquiry.failed)

    async def checks(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """Trusted publishers' rulings from Google, where a key is set."""
        google, inquiry = self.outside.google, self.inquiry()
        if not (google and self._google_key):
            return Evidence()
        asking = fact_checks(google, self._google_key, claim.text, self.settings.trusted_publishers)
        found = await inquiry.ask(google.name, asking) or []
        checks = tuple(check for check in found if self._existed(check.published, as_of))
        return Evidence(checks=checks, failed=inquiry.failed)

    async def posts(self, claim: Claim, as_of: dt.date | None = None) -> Evidence:
        """What the entities in a claim said about it. Their accounts are polled from now on."""
        inquiry = self.inquiry()
        posts = await self.official.about(claim, as_of, inquiry)
        return Evidence(posts=posts, failed=inquiry.failed)

    async def close(self) -> None:
        self._reading.close()
        await self.outside.close()

    def inquiry(self) -> Inquiry:
        return Inquiry(self.outside, Cursors(self.db), self.clock)

    def _existed(self, published: dt.date | None, as_of: dt.date | None) -> bool:
        if as_of is None:
            return True
        # A page found today with no date on it cannot be shown to be older than today.
        return (published or self.clock().date()).toordinal() <= as_of.toordinal()
