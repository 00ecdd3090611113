"""Keeps the index filled from Data Commons' feed."""

import asyncio
import datetime as dt
import logging
from dataclasses import dataclass, field, replace

from bot.evidence.bulk import BulkIndexer
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from pipeline.sources.datacommons import CREDIT, NAME, Malformed, open_feed
from pipeline.sources.download import Download
from storage.codec import decode, encode
from storage.cursors import Cursors
from storage.feed import FeedPages

log = logging.getLogger(__name__)

_EVERY = dt.timedelta(days=1)
_AFTER_MALFORMED = dt.timedelta(hours=2)
"""Longer than after other failures, since each try is a whole download."""
_REPORTS = 10


@dataclass(frozen=True, slots=True)
class _State:
    settings: tuple[str, ...]
    """What the feed was read with. A change calls for reading it again."""
    due: dt.datetime | None = None
    conditions: dict[str, str] = field(default_factory=dict)


class DataCommons:
    def __init__(self, gatherer: Gatherer, known: KnownClaims) -> None:
        sources, db = gatherer.settings, gatherer.db
        url = sources.datacommons_url
        self._settings = (url, *sorted(sources.trusted_publishers), "", *sources.block_sites)
        self._clock = gatherer.clock
        self._cursors = Cursors(db)
        self._pages = FeedPages(db)
        self._bulk = BulkIndexer(db, known, sources, gatherer.clock)
        self._download = Download(gatherer.outside.fetcher, url, db.path.with_name("feed.part"))
        self._reported = 0

    async def is_due(self) -> bool:
        due = (await self._state()).due
        # The second is for a clock that was set back.
        return not due or not dt.timedelta(0) < due - self._clock() <= _EVERY

    async def refresh(self) -> None:
        """Download the feed if it has changed, and queue what is new in it."""
        state = await self._state()
        if not state.due:
            await self._bulk.withdraw_untrusted()
            log.info("Downloading %s to fill the index. Answers go on meanwhile.", CREDIT)
        conditions = await self._download.fetch(state.conditions)
        if conditions is not None:
            try:
                await self._queue()
            except Malformed:
                await self._rest(state, _AFTER_MALFORMED)
                raise
            state = replace(state, conditions=conditions)
        await self._rest(state, _EVERY)

    async def index(self) -> None:
        self._reported = -1
        if changed := await self._bulk.index(self._progress):
            log.info("Rulings added or changed from %s: %s.", CREDIT, f"{changed:,}")

    async def report(self) -> str:
        """A line for the status page."""
        waiting = await self._pages.waiting()
        left = f" Articles still to be indexed, newest first: {waiting:,}." if waiting else ""
        return f"Rulings include {CREDIT}.{left}"

    async def _queue(self) -> None:
        with open_feed(self._download.path) as file:
            tally = await self._bulk.queue(file)
        counts = tally.trusted, tally.untrusted.total(), tally.unusable
        line = "%s has %s rulings of trusted publishers, %s of others, and %s unusable entries."
        log.info(line, NAME, *(f"{count:,}" for count in counts))

    def _progress(self, done: int, total: int) -> None:
        if self._reported < (share := _REPORTS * done // total) < _REPORTS:
            self._reported = share
            log.info(
                "Indexing %s, newest first: %s of %s.", NAME, f"{done:,}", f"{total:,} articles"
            )

    async def _rest(self, state: _State, rest: dt.timedelta) -> None:
        await self._cursors.set(NAME, encode(replace(state, due=self._clock() + rest)))
        await asyncio.to_thread(self._download.discard)

    async def _state(self) -> _State:
        stored = await self._cursors.get(NAME)
        state = decode(_State, stored) if stored else None
        return state if state and state.settings == self._settings else _State(self._settings)
