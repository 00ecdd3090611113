"""A moderator strikes a line of evidence, and the claim is judged again for that place alone."""

from dataclasses import replace
from typing import Literal

from bot.court.checker import Checker
from bot.court.moderation import Moderation, given_reason
from bot.court.rechecks import Rechecks, own_key
from bot.court.struck import admitted, lines_of, quotes
from bot.court.turns import Locks
from bot.court.types import Card, Viewer
from pipeline.limits import Refused
from pipeline.types import Line, Report
from storage.cards import StoredCard
from storage.cases import Case, Cases, Strikes
from storage.database import Database
from storage.strikes import StoredStrikes
from storage.xdrafts import XDrafts

_MOVED_ON = "That check changed meanwhile, so nothing was done. Look at it again."


class Striking:
    def __init__(
        self, db: Database, moderation: Moderation, checker: Checker, rechecks: Rechecks
    ) -> None:
        self._db = db
        self._cases = Cases(db)
        self._strikes = StoredStrikes(db)
        self._drafts = XDrafts(db)
        self._moderation = moderation
        self._checker = checker
        self._rechecks = rechecks
        self._locks = Locks()

    async def lines(self, viewer: Viewer, card_id: int) -> list[Line]:
        """What can be struck, in the sources' own words."""
        return lines_of((await self._moderation.reviewable(viewer, card_id)).verdicts[-1][2])

    async def struck(self, viewer: Viewer, card_id: int) -> tuple[Line, ...]:
        _, case = await self._opened(viewer, card_id)
        return case.subject.strikes.lines if case.subject.strikes else ()

    async def strike(self, viewer: Viewer, card_id: int, line: Line, reason: str) -> Card:
        """`line` is one of `lines`. Its source stays out of every later look at the claim."""
        reason = given_reason(reason)
        async with self._locks[viewer.place]:
            card, case = await self._opened(viewer, card_id)
            if line not in lines_of(card.verdicts[-1][2]):
                raise Refused("That line is no longer cited. Look at the check again.")
            earlier = case.subject.strikes or Strikes(card.place)
            reports = (report for report in case.finding.reports if quotes(line, report))
            # Its words are not needed where it has an address, and may be a post's, since deleted.
            mark = Line("", line.url, line.date, line.source) if line.url else line
            strikes = Strikes(card.place, (*earlier.lines, mark), (*earlier.reports, *reports))
            what = line.url or line.source
            return await self._judge_again(viewer, card, case, strikes, (), "strike", reason, what)

    async def reinstate(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        """Put back everything that was struck for the claim."""
        reason = given_reason(reason)
        async with self._locks[viewer.place]:
            card, case = await self._opened(viewer, card_id)
            if not ((struck := case.subject.strikes) and struck.lines):
                raise Refused("No evidence has been struck from that check.")
            return await self._judge_again(
                viewer, card, case, Strikes(card.place), struck.reports, "reinstate", reason
            )

    async def _opened(self, viewer: Viewer, card_id: int) -> tuple[StoredCard, Case]:
        card = await self._moderation.reviewable(viewer, card_id)
        if (case := await self._cases.get(card.case)) is None:
            raise Refused(_MOVED_ON)
        return card, case

    async def _judge_again(
        self,
        viewer: Viewer,
        before: StoredCard,
        case: Case,
        strikes: Strikes,
        returned: tuple[Report, ...],
        action: Literal["strike", "reinstate"],
        reason: str,
        what: str | None = None,
    ) -> Card:
        """The judging comes first, so that a failure in it leaves everything as it was."""
        if before.override:
            raise Refused("A person's decision stands on that check. Restore it first.")
        subject = replace(case.subject, strikes=strikes)
        reports = (*admitted(subject, case.finding.reports), *returned)
        finding = await self._checker.in_full(subject, replace(case.finding, reports=reports))
        async with self._db.transaction():
            _, latest = await self._opened(viewer, before.id)
            if (latest.id, latest.subject.strikes) != (case.id, case.subject.strikes):
                raise Refused(_MOVED_ON)
            id = case.id
            if case.subject.strikes is None:
                id = await self._strikes.set_apart(
                    id, before.place, own_key(case.key, before.place)
                )
            await self._strikes.set(id, strikes)
            _, case = await self._opened(viewer, before.id)
            await self._drafts.outdate_case(id, before.place)
            await self._rechecks.revise(case, finding)
            return await self._moderation.conclude(viewer, action, before, [id], reason, what)
