"""The life of a claim: checked once however often it is asked, then looked at again."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace

from cachetools import LRUCache

from bot.court.checker import Checker, dated, digest
from bot.court.histories import Histories
from bot.court.outbox import Outbox
from bot.court.pause import Pause
from bot.court.queue import WorkQueue
from bot.court.rationales import Rationales
from bot.court.subscriptions import Subscriptions
from bot.court.turns import Locks
from bot.court.types import Cause, Clock
from bot.evidence.known import KnownClaims
from bot.settings import Settings
from pipeline.text.dates import reach
from pipeline.types import Basis, Claim, Judgement
from storage.cases import Case, Cases, Finding, Subject
from storage.database import Database
from storage.records import Assertion

RETRY_SOURCES = dt.timedelta(minutes=5)
_RECENT = dt.timedelta(days=7)
_BACK_TO_BACK = dt.timedelta(minutes=15)


class Rechecks:
    def __init__(
        self,
        db: Database,
        settings: Settings,
        known: KnownClaims,
        checker: Checker,
        histories: Histories,
        subscriptions: Subscriptions,
        rationales: Rationales,
        outbox: Outbox,
        clock: Clock,
    ) -> None:
        self._db = db
        self._cases = Cases(db)
        self._pause = Pause(db)
        self._delays = [step - settings.schedule.steps[0] for step in settings.schedule.steps]
        # Fewer than requests get, so that people who are waiting come first.
        self._width = settings.workers.width // 4
        self._known = known
        self._checker = checker
        self._histories = histories
        self._subscriptions = subscriptions
        self._rationales = rationales
        self._outbox = outbox
        self._clock = clock
        self._locks = Locks()
        self._revisions: LRUCache[str, int] = LRUCache(4096)
        """The state of the index when each claim was last asked."""
        self.queue = WorkQueue(self._due, self._look, self._width, clock)

    async def case_for(self, assertion: Assertion, *, public: bool = False) -> Case:
        """The claim's case, with a verdict that is fit to show now."""
        claim, key, family = _filed(assertion.claim, self._clock())
        async with self._locks[key]:
            case = await self._current(assertion, claim, key)
            going_public = public and not case.public
            if case.family == family and not going_public:
                return case
            async with self._db.transaction():
                case, now = await self._found(key), self._clock()
                # Steps that were counted from a private check would show when that was made.
                if going_public:
                    await self._cases.make_public(case.id, now, now + self._delays[1])
                if await self._cases.join_family(case.id, family):
                    await self._histories.correct(case.id)
                    await self._outbox.refresh(case.id)
                return await self._found(key)

    async def _current(self, assertion: Assertion, claim: Claim, key: str) -> Case:
        now = self._clock()
        revision, case = await self._known.revision(), await self._cases.find(key)
        if case is None:
            legitimacy = await self._histories.public_legitimacy(assertion)
            await self._open(key, await self._checker.subject(claim, legitimacy), None)
        elif not case.due and now - case.looked > self._delays[-1]:
            await self._open(key, replace(case.subject, claim=claim), case)
        elif case.finding.judgement.failed and now - case.looked > RETRY_SOURCES:
            await self._record(case, await self._checker.in_full(case.subject, case.finding))
        elif self._revisions.get(key) != revision:
            await self._recheck(case)
        else:
            return case
        self._revisions[key] = revision
        return await self._found(key)

    async def _found(self, key: str) -> Case:
        if (case := await self._cases.find(key)) is None:
            raise LookupError("The claim was erased while it was being checked.")
        return case

    async def _open(self, key: str, subject: Subject, old: Case | None) -> None:
        finding = await self._checker.in_full(subject, old.finding if old else None)
        now = self._clock()
        async with self._db.transaction():
            id = await self._cases.open(key, subject, now)
            await self._cases.schedule(id, 1, now + self._delays[1])
            if old:
                await self._record(old, finding)
            else:
                await self._cases.record(id, finding, Cause.STEP, now)
                await self._rationales.request(id, finding.judgement)

    async def _due(self, taken: Collection[tuple[int, str]]) -> list[tuple[int, str]]:
        if await self._pause.get():
            return []
        return await self._cases.due(self._clock(), len(taken) + self._width)

    async def _look(self, item: tuple[int, str]) -> None:
        id, key = item
        async with self._locks[key]:
            case = await self._cases.get(id)
            if case and case.due and case.due <= self._clock():
                await self._step(case)
            elif case and case.reopened:
                await self._recheck(case)

    async def _step(self, case: Case) -> None:
        """A late step stands for any others that are due, or nearly, so followers hear once."""
        finding = await self._checker.in_full(case.subject, case.finding)
        now = self._clock()
        covered = now + min(now - (case.due or now), _BACK_TO_BACK)
        step = max(case.step + 1, bisect_right(self._delays, covered - case.opened))
        due = case.opened + self._delays[step] if step < len(self._delays) else None
        async with self._db.transaction():
            await self._cases.schedule(case.id, step, due)
            await self._record(case, finding, scheduled=True)

    async def _recheck(self, case: Case) -> None:
        """A ruling near the claim has arrived. Unless it bears on the verdict, nobody is told."""
        finding = await self._checker.by_rulings(case.subject, case.finding)
        if _ruling(finding.judgement) == _ruling(case.finding.judgement):
            await self._cases.rechecked(case, finding.compared)
            return
        if finding.judgement.basis is not Basis.FACT_CHECK:
            finding = await self._checker.in_full(case.subject, case.finding)
        await self._record(case, finding)

    async def _record(self, case: Case, finding: Finding, *, scheduled: bool = False) -> None:
        """The verdict, the histories and the notices change together or not at all."""
        before, after = case.finding.judgement, finding.judgement
        ruled = _ruling(after) is not None and _ruling(after) != _ruling(before)
        cause = Cause.RULING if ruled else Cause.STEP
        async with self._db.transaction():
            if not await self._cases.get(case.id):
                return
            await self._cases.rechecked(case, finding.compared)
            await self._cases.record(case.id, finding, cause, self._clock())
            # A verdict that is only confirmed must not move its author's score a second time.
            if after.verdict is not before.verdict or (ruled and before.ruling):
                await self._histories.correct(case.id)
            if replace(after, failed=()) != replace(before, failed=()):
                await self._rationales.request(case.id, after)
            # A change is news to all who ever asked; a quiet step, only to this round's askers.
            changed = ruled or after.verdict is not before.verdict
            # Those who asked in private may have done so up to a round before its steps began.
            since = None if changed else case.opened - self._delays[-1]
            if changed or scheduled:
                await self._outbox.refresh(case.id, since=since)
                await self._subscriptions.announce_look(case.id, since)


def _filed(claim: Claim, now: dt.datetime) -> tuple[Claim, str, str]:
    """The claim as it is judged, the key that its repeats share, and its key while it is recent.

    Recent repeats are one claim, unless its words ("today") mean another thing on each day.
    """
    claim = dated(claim, now.date())
    recent = claim.date and now.date() - claim.date <= _RECENT
    text = " ".join(claim.text.casefold().split()).rstrip(".!")

    def key(date: dt.date | None) -> str:
        return digest([(text, (claim.speaker or "").casefold(), date, claim.source_url)])

    family = key(None if reach(claim.text) is None else claim.date)
    return claim, family if recent else key(claim.date), family


def _ruling(judgement: Judgement) -> tuple[str, object] | None:
    return (match.check.url, match.check.rating) if (match := judgement.ruling) else None
