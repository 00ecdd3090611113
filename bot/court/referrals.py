"""The language model's turn at a stored claim, which no answer waits for."""

import logging
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace

from bot.court.counsel import Advice, Counsel, Matter
from bot.court.outbox import Outbox
from bot.court.pause import Pause
from bot.court.queue import WorkQueue
from bot.court.turns import Locks
from bot.court.types import Clock
from pipeline.counsel.reply import Unusable
from pipeline.counsel.verdict import AT_ODDS
from pipeline.types import Judgement, Verdict
from storage.cases import Case, Cases, Finding, Prose
from storage.counsel import Referral, StoredReferrals
from storage.database import Database

log = logging.getLogger(__name__)


class Referrals:
    """`revise` stores a case's new finding and tells people. `locks` are those of its looks."""

    def __init__(
        self,
        db: Database,
        counsel: Counsel,
        locks: Locks,
        revise: Callable[[Case, Finding], Awaitable[None]],
        outbox: Outbox,
        clock: Clock,
    ) -> None:
        self._db = db
        self._cases = Cases(db)
        self._stored = StoredReferrals(db)
        self._pause = Pause(db)
        self._counsel = counsel
        self._locks = locks
        self._revise = revise
        self._outbox = outbox
        self.queue = WorkQueue(self._due, self._ask, 1, clock)

    async def refer(self, case: int, finding: Finding, earlier: Finding | None = None) -> Finding:
        """Queue a look's finding for the model, and give the finding to record meanwhile.

        The model's verdict holds until it has seen the new evidence, or every look would swing
        the card to the built-in verdict and back.
        """
        if not self._counsel.takes(finding.judgement):
            await self._stored.drop(case)
            return finding
        self._db.after_commit(self.queue.kick)
        if earlier and earlier.weighed == finding.weighed and await self._stored.get(case):
            await self._stored.retry(case, finding.weighed)
        elif finding.judgement.model is None:
            await self._stored.request(case, finding.judgement)
            if earlier and _holds(earlier.judgement, finding):
                held = replace(earlier.judgement, failed=finding.judgement.failed)
                return replace(finding, judgement=held)
        return finding

    async def _due(self, taken: Collection[int]) -> list[int]:
        return [] if await self._pause.get() else await self._stored.waiting(len(taken) + 1)

    async def _ask(self, id: int) -> None:
        case, referral = await self._cases.get(id), await self._stored.get(id)
        if not (case and referral and self._counsel.takes(referral.built_in)):
            await self._stored.drop(id)
            return
        advice = await self._advice(case, referral)
        async with self._locks[case.key], self._db.transaction():
            latest = await self._cases.get(id)
            # After a look that found something new, the case is still queued, and is asked afresh.
            same = latest and latest.finding.weighed == case.finding.weighed
            if not (latest and same and await self._stored.get(id) == referral):
                return
            if advice:
                await self._stored.answered(id, case.finding.weighed, referral.built_in.verdict)
            else:
                await self._stored.failed(id)
            if advice := advice or _fallback(latest.finding, referral):
                await self._apply(latest, advice)

    async def _advice(self, case: Case, referral: Referral) -> Advice | None:
        matter = Matter(case.subject.claim, referral.built_in, case.finding.reports, case.id)
        # The model's own searches would find a struck source again.
        matter = replace(matter, search=case.subject.strikes is None)
        try:
            return await self._counsel.advise(matter)
        except Unusable as error:
            log.warning(
                "Claim %d keeps its verdict, without the language model. %s", case.id, error
            )
            text = f"The language model was of no use, so the built-in judge decides. {error}"
            await self._outbox.alert("counsel.failed", text)
            return None

    async def _apply(self, case: Case, advice: Advice) -> None:
        judgement = replace(advice.judgement, failed=case.finding.judgement.failed)
        if judgement == case.finding.judgement:
            return
        await self._revise(case, replace(case.finding, judgement=judgement, reports=advice.reports))
        if advice.written != advice.judgement:
            prose = Prose(advice.written.whats_true, advice.written.whats_false)
            await self._cases.set_prose(case.id, prose)


def _holds(judgement: Judgement, finding: Finding) -> bool:
    """A verdict of the model's, unless a source that it quotes has been blocked or struck out."""
    withdrawn = (judgement.note or "").endswith(AT_ODDS)
    if not (judgement.model and (judgement.rating or withdrawn)):
        return False
    cited = {line.url for line in (*judgement.whats_true, *judgement.whats_false)}
    return cited <= {report.url for report in finding.reports}


def _fallback(finding: Finding, referral: Referral) -> Advice | None:
    """An outage takes back the model's verdict only for a new one that it has not overruled."""
    built_in, held = referral.built_in, finding.judgement
    if not held.model or built_in.verdict in (Verdict.UNVERIFIED, held.verdict, referral.overruled):
        return None
    return Advice(built_in, built_in, finding.reports)
