"""What a new ruling sets off: claims are reopened and subscribers told."""

import asyncio
import datetime as dt
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from bot.court.queue import WorkQueue
from bot.court.subscriptions import Subscriptions
from bot.court.types import Clock
from bot.evidence.bulk import is_filling
from bot.evidence.known import KnownClaims
from bot.workers import Workers
from pipeline.exfake.source import topic_of
from pipeline.models.memo import Floats
from pipeline.types import FactCheck
from storage.cases import Cases
from storage.cursors import Cursors
from storage.database import Database

NEWS = dt.timedelta(days=7)
"""An older ruling, as from an import or the archive, is announced to nobody."""
NEAR = 0.35
"""The cosine from which a ruling earns a claim another look. The verifier does the deciding."""
_RULINGS, _CLAIMS = 1000, 5000
_CURSOR = "court.rulings"
_HELD = "court.rulings.held"
"""The revision after which old rulings came in bulk, and have yet to reopen their claims."""


class RulingWatch:
    """It follows the index by a stored revision, so neither a crash nor an import is missed.

    Old rulings that come in bulk reopen a claim once, at the end, and not with every batch.
    """

    def __init__(
        self,
        db: Database,
        known: KnownClaims,
        subscriptions: Subscriptions,
        workers: Workers,
        reopen: dt.timedelta,
        steps: WorkQueue[tuple[int, str]],
        clock: Clock,
    ) -> None:
        self._db = db
        self._cases = Cases(db)
        self._cursors = Cursors(db)
        self._known = known
        self._subscriptions = subscriptions
        self._workers = workers
        self._reopen = reopen
        self._steps = steps
        self._clock = clock
        self.queue = WorkQueue(self._due, self._work, 1, clock)

    async def _due(self, _: Collection[tuple[str, int]]) -> list[tuple[str, int]]:
        seen = int(await self._cursors.get(_CURSOR) or 0)
        if await self._known.since(seen, 1):
            return [(_CURSOR, seen)]
        held = await self._cursors.get(_HELD)
        return [(_HELD, int(held))] if held and not await self._is_filling() else []

    async def _work(self, due: tuple[str, int]) -> None:
        cursor, revision = due
        await (self._release if cursor == _HELD else self._catch_up)(revision)

    async def _catch_up(self, seen: int) -> None:
        if not (batch := await self._known.since(seen, _RULINGS)):
            return
        rated = [(check, vector) for _, check, vector in batch if not check.paraphrased]
        held = await self._cursors.get(_HELD)
        bulk = bool(held) or len(batch) == _RULINGS or await self._is_filling()
        near = await self._claims_near(
            [v for check, v in rated if not bulk or self._is_news(check)]
        )
        news = [
            (check, await self._workers.run(topic_of, check.statement))
            for check, _ in rated
            if self._is_news(check)
        ]
        async with self._db.transaction():
            await self._cases.reopen(near)
            await self._subscriptions.announce_rulings(news)
            await self._cursors.set(_CURSOR, str(batch[-1][0]))
            if bulk and not held:
                await self._cursors.set(_HELD, str(seen))
        self._steps.kick()

    async def _release(self, revision: int) -> None:
        near: set[int] = set()
        while batch := await self._known.since(revision, _RULINGS):
            near.update(await self._claims_near([v for _, c, v in batch if not c.paraphrased]))
            revision = batch[-1][0]
        async with self._db.transaction():
            await self._cases.reopen(near)
            await self._cursors.set(_HELD, "")
        self._steps.kick()

    async def _is_filling(self) -> bool:
        return await is_filling(self._db, self._clock())

    def _is_news(self, check: FactCheck) -> bool:
        recent = check.published and self._clock().date() - check.published <= NEWS
        return bool(recent and check.rating)

    async def _claims_near(self, rulings: Sequence[Floats]) -> list[int]:
        near: list[int] = []
        since, after = self._clock() - self._reopen, 0
        while rulings and (page := await self._cases.vectors(since, after, _CLAIMS)):
            near += await asyncio.to_thread(_near, page, rulings)
            after = max(page)
        return near


def _near(claims: Mapping[int, bytes], rulings: Sequence[Floats]) -> list[int]:
    vectors = np.frombuffer(b"".join(claims.values()), np.float32).reshape(len(claims), -1)
    closest = (vectors @ np.stack(rulings).T).max(axis=1)
    return [id for id, cosine in zip(claims, closest, strict=True) if cosine >= NEAR]
