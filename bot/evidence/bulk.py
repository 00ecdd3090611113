"""Indexes ClaimReview in bulk: in bounded memory, newest first, and giving way to checks."""

import asyncio
import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import BufferedReader
from itertools import islice

from bot.evidence.known import KnownClaims, Progress
from bot.settings.sources import SourceSettings
from pipeline.sources.claimreview import numbered
from pipeline.sources.datacommons import Malformed, Record, records
from pipeline.types import site_of
from storage.cursors import Cursors
from storage.database import Database
from storage.feed import FeedPages, pile
from storage.requests import Requests

_READ = 250
_SORTED, _EMBEDDED = 256, 16
"""Pages that are sorted by length together, and those that a check may have to wait for."""
_RULINGS_A_PAGE = 50
_GIVE_WAY, _GLANCE = 5.0, 0.1
"""Seconds. The wait for checks has an end, or a busy bot would never learn anything."""
_PULSE = "bulk.pulse"
_STALLED = dt.timedelta(minutes=2)


@dataclass(slots=True)
class Tally:
    trusted: int = 0
    unusable: int = 0
    untrusted: Counter[str] = field(default_factory=Counter)
    """By site."""


async def is_filling(db: Database, now: dt.datetime) -> bool:
    """Whether any process is indexing in bulk. One that was killed soon stops counting."""
    pulse = await Cursors(db).get(_PULSE)
    return bool(pulse and abs(now - dt.datetime.fromisoformat(pulse)) < _STALLED)


class BulkIndexer:
    """Any call may be cancelled: a page stays queued until its rulings are indexed."""

    def __init__(
        self,
        db: Database,
        known: KnownClaims,
        settings: SourceSettings,
        clock: Callable[[], dt.datetime],
    ) -> None:
        self._pages = FeedPages(db)
        self._cursors = Cursors(db)
        self._requests = Requests(db)
        self._known = known
        self._settings = settings
        self._clock = clock

    async def queue(self, file: BufferedReader, *, overrule: bool = False) -> Tally:
        """Queue what is trusted and has changed. A malformed file queues nothing."""
        tally, found = Tally(), records(file, self._clock().date())
        async with pile() as unsorted:
            while (batch := await asyncio.to_thread(self._sift, found, tally)) is not None:
                await unsorted.add((record.check, record.edited) for record in batch)
                await self._give_way()
            if not (tally.trusted or tally.untrusted):
                raise Malformed("it holds no ClaimReview with a url, a statement and a rating")
            async for pages in unsorted.pages(_READ):
                listed = [numbered(page[:_RULINGS_A_PAGE], page[0].url) for page in pages]
                await self._pages.offer(listed, overrule=overrule)
                await self._give_way()
        return tally

    async def index(self, progress: Progress) -> int:
        """Index what is queued, and say how many rulings were new or changed."""
        total, done, changed = await self._pages.waiting(), 0, 0
        while pages := await self._pages.newest(_SORTED):
            progress(done, max(total, done + len(pages)))
            # Statements of one length embed fastest together.
            pages.sort(key=lambda page: len(page[0].statement))
            for start in range(0, len(pages), _EMBEDDED):
                batch = pages[start : start + _EMBEDDED]
                await self._give_way()
                await self._cursors.set(_PULSE, self._clock().isoformat())
                await self._pages.make_room(batch)
                changed += len(await self._known.add(check for page in batch for check in page))
                await self._pages.done(batch)
            done += len(pages)
        if done:
            await self._cursors.set(_PULSE, "")
            progress(done, done)
        return changed

    async def withdraw_untrusted(self) -> None:
        """Remove what came in bulk from publishers that are no longer trusted."""
        last = ""
        while names := await self._pages.names(last, _READ):
            await self._pages.withdraw([n for n in names if not self._trusts(n)])
            last = names[-1]

    def _trusts(self, name: str) -> bool:
        return self._settings.trusts(f"https://{name}")

    def _sift(self, found: Iterator[Record | None], tally: Tally) -> list[Record] | None:
        """The trusted among the next few records; None at the end."""
        read, trusted = list(islice(found, _READ)), []
        for record in read:
            if record is None:
                tally.unusable += 1
            elif self._settings.trusts(record.check.url):
                trusted.append(record)
            else:
                tally.untrusted[site_of(record.check.url)] += 1
        tally.trusted += len(trusted)
        return trusted if read else None

    async def _give_way(self) -> None:
        for _ in range(int(_GIVE_WAY / _GLANCE)):
            if not await self._requests.waiting():
                return
            await asyncio.sleep(_GLANCE)
