"""A stored check as a page tells it: whose verdict it is, and how it has changed."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from bot import wording
from bot.court.archive import card_of
from bot.court.types import DECIDED, Card, Cause
from pipeline.types import Bearing, Judgement, Passage, site_of
from storage.cards import StoredCard
from storage.publishing import OWN_PLATFORMS, SAVED

STANCES = {
    Bearing.SUPPORTS: "Supports",
    Bearing.PARTLY: "Partly supports",
    Bearing.REFUTES: "Refutes",
    Bearing.RELAYS: "Only repeats it",
    Bearing.UNRELATED: "Does not bear on it",
}


@dataclass(frozen=True, slots=True)
class Change:
    time: dt.datetime
    kind: str
    before: str
    after: str
    why: str


@dataclass(frozen=True, slots=True)
class Check:
    card: Card
    """No member's legitimacy is applied to it."""
    automated: Judgement
    """The bot's own verdict, whatever a person has since made of it."""
    changes: tuple[Change, ...]
    step: int

    @classmethod
    def of(cls, stored: StoredCard) -> "Check":
        automated = card_of(replace(stored, override=None)).judgement
        return cls(card_of(stored), automated, tuple(_changes(stored)), stored.step)

    @property
    def local(self) -> bool:
        """Whether those who can overrule it are a server's moderators, and not the publisher."""
        return self.card.platform not in OWN_PLATFORMS

    @property
    def edited(self) -> bool:
        """Whether a person's word on it is the publisher's."""
        return not self.local or bool(self.card.override and self.card.override.editor)

    @property
    def saved(self) -> bool:
        return self.card.platform == SAVED

    @property
    def withdrawn(self) -> bool:
        return bool(self.card.override and self.card.override.rating is None)

    @property
    def label(self) -> str:
        if override := self.card.override:
            return override.rating.label if override.rating else "Withdrawn"
        return wording.label(self.card.judgement)

    @property
    def reviewer(self) -> str:
        return "an editor" if self.edited else "one server's moderators"

    @property
    def basis(self) -> str:
        """It goes wherever the label does, so that no verdict passes for more than it is."""
        if self.card.override:
            scope = ", for that server only" if self.local else ""
            return f"{'by' if self.withdrawn else 'set by'} {self.reviewer}{scope}"
        return wording.basis(self.card.judgement)

    @property
    def origin(self) -> str:
        """The site that made the claim. The rest of a member's link may name them, or be secret."""
        return site_of(self.card.source_url)

    @property
    def passages(self) -> list[Passage]:
        return sorted(self.automated.passages, key=lambda each: [*STANCES].index(each.stance))


def _changes(stored: StoredCard) -> Iterator[Change]:
    for (_, _, before), (time, cause, after) in pairwise(stored.verdicts):
        if after.verdict is not before.verdict or cause is Cause.RULING:
            wrong = before.verdict in DECIDED and after.verdict is not before.verdict
            why = (
                wording.basis(after) if cause is Cause.RULING else "the evidence was weighed again"
            )
            labels = wording.label(before), wording.label(after)
            yield Change(time, "Correction" if wrong else "Update", *labels, why)
