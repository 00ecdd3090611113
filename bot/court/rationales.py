"""A slow writer's prose, which replaces the quotes on a card when it is ready."""

import logging
from collections.abc import Collection

from bot.court.outbox import Outbox
from bot.court.queue import WorkQueue
from bot.court.types import Clock
from bot.workers import Workers
from pipeline.defense.prose import briefs, with_prose
from pipeline.defense.writers import Writer, WriterError
from pipeline.types import Judgement
from storage.cases import Cases, Prose
from storage.database import Database

log = logging.getLogger(__name__)


class Rationales:
    def __init__(
        self, db: Database, writer: Writer, workers: Workers, outbox: Outbox, clock: Clock
    ) -> None:
        self._db = db
        self._cases = Cases(db)
        self._writer = writer
        self._workers = workers
        self._outbox = outbox
        self.queue = WorkQueue(self._due, self._write, 1, clock)

    async def request(self, case: int, judgement: Judgement) -> None:
        """Drop any prose for an earlier verdict, and queue this one."""
        wanted = self._writer.slow and bool(briefs(judgement))
        await self._cases.set_prose(case, None, wanted=wanted)
        if wanted:
            self._db.after_commit(self.queue.kick)

    async def reworded(self, judgement: Judgement) -> Judgement:
        """The judgement in the writer's words. If the writer fails, the quotes stand."""
        if not self._writer.slow or not (wanted := briefs(judgement)):
            return judgement
        try:
            texts = [await self._writer.write(brief) for brief in wanted]
        except WriterError as error:
            log.warning("The quoted rationale stands. %s", error)
            return judgement
        return await self._workers.run(with_prose, judgement, wanted, texts)

    async def _due(self, taken: Collection[int]) -> list[int]:
        return await self._cases.unwritten(len(taken) + 1)

    async def _write(self, id: int) -> None:
        if (case := await self._cases.get(id)) is None:
            return
        quoted = case.finding.judgement
        written = await self.reworded(quoted)
        async with self._db.transaction():
            latest = await self._cases.get(id)
            # Where the sides changed meanwhile, the case is still queued, and is written afresh.
            if latest and briefs(latest.finding.judgement) == briefs(quoted):
                prose = Prose(written.whats_true, written.whats_false)
                await self._cases.set_prose(id, prose if written != quoted else None)
                if written != quoted:
                    await self._outbox.refresh(id)
