"""The life of a claim: checked once however often it is asked, then looked at again."""

import datetime as dt
import logging
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace

from cachetools import LRUCache

from bot.court.checker import Checker, dated, digest
from bot.court.counsel import Counsel
from bot.court.histories import Histories
from bot.court.outbox import Outbox
from bot.court.pause import Pause
from bot.court.queue import WorkQueue
from bot.court.rationales import Rationales
from bot.court.referrals import Referrals
from bot.court.rewordings import Rewordings
from bot.court.subscriptions import Subscriptions
from bot.court.turns import Locks
from bot.court.types import Cause, Clock
from bot.evidence.known import KnownClaims
from bot.settings import Settings
from bot.workers import TimedOut
from pipeline.text.dates import reach
from pipeline.types import Basis, Claim, Judgement
from storage.cases import Case, Cases, Finding, Strikes, Subject
from storage.database import Database, StorageError
from storage.records import Assertion
from storage.strikes import StoredStrikes

log = logging.getLogger(__name__)

RETRY_SOURCES = dt.timedelta(minutes=5)
_RECENT = dt.timedelta(days=7)
_BACK_TO_BACK = dt.timedelta(minutes=15)
_ATTEMPTS = 3
_MOST_STARTS = 20
"""A look that is in hand at this many deaths of the process is taken to be their cause."""
_BATCH = 500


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
        self._strikes = StoredStrikes(db)
        self._rewordings = Rewordings(db, checker)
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
        self._referrals: Referrals | None = None

    def refer_to(self, counsel: Counsel) -> Referrals:
        """From now on, each look's finding goes on to the language model."""
        self._referrals = Referrals(
            self._db, counsel, self._locks, self._revise, self._outbox, self._clock
        )
        return self._referrals

    async def may_open(self, assertion: Assertion, *, addressed: bool) -> bool:
        """No case is opened on an accusation against a private person."""
        return await self._checker.may_show(assertion.claim, addressed=addressed)

    async def case_for(
        self, assertion: Assertion, *, public: bool = False, place: str = ""
    ) -> Case:
        """The claim's case, with a verdict that is fit to show now in that place."""
        case = await self._case_for(assertion, place, public=public)
        await self._rewordings.inherit(case, place)
        return case

    async def revise(self, case: Case, finding: Finding) -> None:
        """Record a look that a person called for."""
        await self._record(case, finding, private=False)

    async def _case_for(self, assertion: Assertion, place: str, *, public: bool) -> Case:
        claim, key, family = _filed(assertion.claim, self._clock())
        if strikes := await self._strikes.of(family, place):
            key = own_key(key, place)
        async with self._locks[key]:
            case = await self._current(assertion, claim, key, strikes, private=not public)
            going_public = public and not case.public
            if case.family == family and not going_public:
                return case
            async with self._db.transaction():
                case, now = await self._found(key), self._clock()
                # Steps that were counted from a private check would show when that was made.
                if going_public:
                    await self._cases.make_public(case.id, now, now + self._delays[1])
                await self._join(case.id, family)
                return await self._found(key)

    async def join_families(self) -> None:
        """Link the cases that an earlier release stored to their repeats of other dates."""
        cases = await self._cases.without_family()
        for start in range(0, len(cases), _BATCH):
            async with self._db.transaction():
                for id, claim, opened in cases[start : start + _BATCH]:
                    _, _, family = _filed(claim, opened)
                    await self._join(id, family)

    async def _join(self, id: int, family: str) -> None:
        if await self._cases.join_family(id, family):
            await self._histories.correct(id)
            await self._outbox.refresh(id)

    async def _current(
        self,
        assertion: Assertion,
        claim: Claim,
        key: str,
        strikes: Strikes | None,
        *,
        private: bool,
    ) -> Case:
        now = self._clock()
        revision, case = await self._known.revision(), await self._cases.find(key)
        if case is None:
            legitimacy = await self._histories.public_legitimacy(assertion)
            subject = replace(await self._checker.subject(claim, legitimacy), strikes=strikes)
            await self._open(key, subject, None, private=private)
        elif not case.due and now - case.looked > self._delays[-1]:
            await self._open(key, replace(case.subject, claim=claim), case, private=private)
        elif case.finding.judgement.failed and now - case.looked > RETRY_SOURCES:
            finding = await self._checker.in_full(case.subject, case.finding)
            await self._record(case, finding, private=private)
        elif self._revisions.get(key) != revision:
            await self._recheck(case, private=private)
        else:
            return case
        self._revisions[key] = revision
        return await self._found(key)

    async def _found(self, key: str) -> Case:
        if (case := await self._cases.find(key)) is None:
            raise LookupError("The claim was erased while it was being checked.")
        return case

    async def _open(self, key: str, subject: Subject, old: Case | None, *, private: bool) -> None:
        finding = await self._checker.in_full(subject, old.finding if old else None)
        now = self._clock()
        async with self._db.transaction():
            id = await self._cases.open(key, subject, now)
            await self._cases.schedule(id, 1, now + self._delays[1])
            if old:
                await self._record(old, finding, private=private)
            else:
                if subject.strikes:
                    await self._strikes.set(id, subject.strikes)
                await self._cases.record(id, finding, Cause.STEP, now)
                await self._rationales.request(id, finding.judgement)
                if self._referrals:
                    await self._referrals.refer(id, finding)

    async def _due(self, taken: Collection[tuple[int, str]]) -> list[tuple[int, str]]:
        if await self._pause.get():
            return []
        return await self._cases.due(self._clock(), len(taken) + self._width)

    async def _look(self, item: tuple[int, str]) -> None:
        id, key = item
        async with self._locks[key]:
            case = await self._cases.get(id)
            stepping = bool(case and case.due and case.due <= self._clock())
            if not case or not (stepping or case.reopened):
                return
            # Counted first, since a call that hangs may take the process with it.
            await self._cases.set_attempts(id, case.attempts + 1)
            try:
                if case.attempts >= _MOST_STARTS:
                    raise RuntimeError("The process has died too often during this look.")
                await (self._step(case) if stepping else self._recheck(case))
            except StorageError:
                raise
            except Exception as error:
                if case.attempts + 1 < _ATTEMPTS and not isinstance(error, TimedOut):
                    raise
                log.exception("A look at claim %d failed, and is skipped.", id)
                await self._skip(case, error, stepping=stepping)
            await self._cases.set_attempts(id, 0)

    async def _skip(self, case: Case, error: Exception, *, stepping: bool) -> None:
        """The verdict stands, and any later step is still taken."""
        async with self._db.transaction():
            await self._cases.rechecked(case, case.finding.compared)
            if stepping:
                await self._schedule_next(case)
                since = case.opened - self._delays[-1]
                await self._outbox.refresh(case.id, since=since, only_private=not case.public)
        text = f"A later look failed ({type(error).__name__}), and was skipped. See the log."
        await self._outbox.alert("look.failed", text)

    async def _step(self, case: Case) -> None:
        finding = await self._checker.in_full(case.subject, case.finding)
        async with self._db.transaction():
            await self._schedule_next(case)
            await self._record(case, finding, scheduled=True, private=not case.public)

    async def _schedule_next(self, case: Case) -> None:
        """A late step stands for any others that are due, or nearly, so followers hear once."""
        now = self._clock()
        covered = now + min(now - (case.due or now), _BACK_TO_BACK)
        step = max(case.step + 1, bisect_right(self._delays, covered - case.opened))
        due = case.opened + self._delays[step] if step < len(self._delays) else None
        await self._cases.schedule(case.id, step, due)

    async def _recheck(self, case: Case, *, private: bool = False) -> None:
        """A ruling near the claim has arrived. Unless it bears on the verdict, nobody is told."""
        finding = await self._checker.by_rulings(case.subject, case.finding)
        if _ruling(finding.judgement) == _ruling(case.finding.judgement):
            await self._cases.rechecked(case, finding.compared)
            return
        if finding.judgement.basis is not Basis.FACT_CHECK:
            finding = await self._checker.in_full(case.subject, case.finding)
        await self._record(case, finding, private=private)

    async def _revise(self, case: Case, finding: Finding) -> None:
        """The language model's reading. Unless it changes the verdict, it is not another look."""
        if finding.judgement.verdict is not case.finding.judgement.verdict:
            # A ruling that has reopened the case is still to be weighed.
            await self._store(replace(case, reopened=0), finding, private=False)
            return
        await self._cases.revise(case.id, finding)
        await self._rationales.request(case.id, finding.judgement)
        since = case.opened - self._delays[-1]
        await self._outbox.refresh(case.id, since=since, only_private=not case.public)

    async def _record(
        self, case: Case, finding: Finding, *, private: bool, scheduled: bool = False
    ) -> None:
        async with self._db.transaction():
            latest = await self._cases.get(case.id)
            # A look that was under way during a strike has weighed what is now struck.
            if latest and latest.subject.strikes == case.subject.strikes:
                if self._referrals:
                    finding = await self._referrals.refer(case.id, finding, case.finding)
                await self._store(case, finding, private=private, scheduled=scheduled)

    async def _store(
        self, case: Case, finding: Finding, *, private: bool, scheduled: bool = False
    ) -> None:
        """The verdict, the histories and the notices change together or not at all.

        `private` says that only a private check called for this look. Its time would betray that
        check, so public cards show it only where they would otherwise be wrong.
        """
        before, after = case.finding.judgement, finding.judgement
        ruled = _ruling(after) is not None and _ruling(after) != _ruling(before)
        cause = Cause.RULING if ruled else Cause.STEP
        changed = ruled or after.verdict is not before.verdict
        hidden = private and not changed
        async with self._db.transaction():
            await self._cases.rechecked(case, finding.compared)
            await self._cases.record(case.id, finding, cause, self._clock(), private=hidden)
            # A verdict that is only confirmed must not move its author's score a second time.
            if after.verdict is not before.verdict or (ruled and before.ruling):
                await self._histories.correct(case.id)
            if replace(after, failed=(), passages=()) != replace(before, failed=(), passages=()):
                await self._rationales.request(case.id, after)
            # A change is news to all who ever asked; a quiet step, only to this round's askers.
            # Those who asked in private may have done so up to a round before its steps began.
            since = None if changed else case.opened - self._delays[-1]
            if changed or scheduled:
                await self._outbox.refresh(case.id, since=since, only_private=hidden)
                await self._subscriptions.announce_look(case.id, since, only_private=hidden)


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


def own_key(key: str, place: str) -> str:
    """The key of a place's own copy of a case."""
    return digest([(key, place)])


def _ruling(judgement: Judgement) -> tuple[str, object] | None:
    return (match.check.url, match.check.rating) if (match := judgement.ruling) else None
