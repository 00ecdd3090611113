"""An override holds for the same claim in other words, in the place where it was made."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.court.checker import Checker
from storage.cards import StoredCards
from storage.cases import Case
from storage.database import Database
from storage.overrides import StoredOverrides, Wording

_NEAR = 0.5
"""The cosine from which two claims are shown to the verifier, which does the deciding."""
_MOST_RULED, _MOST_ASKED = 5, 20


class Rewordings:
    def __init__(self, db: Database, checker: Checker) -> None:
        self._db = db
        self._overrides = StoredOverrides(db)
        self._cards = StoredCards(db)
        self._checker = checker

    async def inherit(self, case: Case, place: str) -> None:
        """Only at a wording's first asking there, so that undoing it on that card lasts."""
        if await self.is_new(case.family or case.key, place):
            await self.carry_to(case, place)

    async def is_new(self, family: str, place: str) -> bool:
        return not await self._overrides.is_known(place, family)

    async def carry_to(self, case: Case, place: str) -> None:
        """Give the case the override of whichever claim it rewords."""
        ruled = _nearest(case, await self._overrides.given(place))[:_MOST_RULED]
        claims = [each.claim for each in ruled]
        if not ruled or (found := await self._checker.reworded(case.subject.claim, claims)) is None:
            return
        origin = ruled[found]
        async with self._db.transaction():
            # A moderator may have acted while the verifier read.
            stands = await self._overrides.of(origin.case, place) == origin.override
            if stands and origin.override and not await self._overrides.of(case.id, place):
                carried = replace(origin.override, origin=origin.family)
                await self._cards.override(case.id, place, carried)

    async def asked(self, case: Case, place: str) -> list[int]:
        """The cases already asked there that a new override of this one would cover."""
        near = _nearest(case, await self._overrides.open_to(place, case.family or case.key))
        return [
            each.case
            for each in near[:_MOST_ASKED]
            if await self._checker.reworded(each.claim, [case.subject.claim]) is not None
        ]


def _nearest(case: Case, others: Sequence[Wording]) -> list[Wording]:
    own = np.frombuffer(case.subject.vector, np.float32)
    cosines = np.array([np.frombuffer(other.vector, np.float32) @ own for other in others])
    return [others[place] for place in np.argsort(-cosines) if cosines[place] >= _NEAR]
