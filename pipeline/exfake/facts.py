"""Ex-Fact: whether a published ruling decides a claim, and what it decides."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from pipeline.defense.kinds import claim_kind
from pipeline.exfake.attribution import attribution
from pipeline.exfake.labels import rated
from pipeline.exfake.lending import carries
from pipeline.exfake.rationale import sides
from pipeline.exfake.statements import gist, words
from pipeline.exfake.verifier import verify
from pipeline.models import Models
from pipeline.text.dates import reach
from pipeline.types import NEUTRAL, Claim, FactCheck, Line, Match, Rating, Relation, Verdict

SHOWN = 5
FRESH = dt.timedelta(days=365)
"""How long a ruling speaks for a state that changes."""

_OPPOSITE = {
    Rating.PANTS_FIRE: Rating.MOSTLY_TRUE,
    Rating.FALSE: Rating.MOSTLY_TRUE,
    Rating.MOSTLY_TRUE: Rating.MOSTLY_FALSE,
    Rating.TRUE: Rating.FALSE,
}
"""The rating of a denial. Denying a partly true statement settles nothing."""
_SELF = re.compile(r"\b(?:I|[Mm]y|[Mm]e)\b")


@dataclass(frozen=True, slots=True)
class Ruled:
    rating: Rating
    """The claim's rating, which for a denial is not the statement's."""
    whats_true: tuple[Line, ...]
    whats_false: tuple[Line, ...]
    note: str | None = None


def match(claim: Claim, checks: Sequence[FactCheck], models: Models) -> tuple[Match, ...]:
    """The nearest fact-checks, best first. At most one settles the claim, and it leads."""
    distinct = list({check.url: check for check in checks}.values())
    matches = [
        replace(found, relation=Relation.RELATED) if _another_speaker(claim, found.check) else found
        for found in verify(claim.text, distinct, models)
    ]
    timely = [m for m in matches if m.relation is not Relation.RELATED and m.check.rating]
    timely = _closest(claim, [m for m in timely if not _obstacle(claim, m.check, models)])
    # A ruling that cannot be lent still forbids lending one that points the other way.
    verdicts = {_verdict(found) for found in timely}
    verdict = verdicts.pop() if len(verdicts) == 1 else None
    if usable := [m for m in timely if verdict and carries(claim.text, m, verdict, models)]:
        best = max(usable, key=lambda m: (m.probability, m.check.published or dt.date.min))
        matches.remove(best)
        matches.insert(0, replace(best, settles=True))
    return tuple(matches[:SHOWN])


def ruling(claim: Claim, matches: Sequence[Match], models: Models) -> Ruled | None:
    settling = next((found for found in matches if found.settles), None)
    if not settling or not settling.check.rating or not (rating := _lent(settling)):
        return None
    true, false = sides(settling.check, settling.check.rating, models)
    if settling.relation is Relation.DENIES:
        note = f"This denies a statement that {rated(settling.check)}."
        # The reasons speak of the statement, so the reader must be told which way they point.
        lines = [replace(line, text=f"On the opposite claim: {line.text}") for line in false + true]
        return Ruled(rating, tuple(lines[: len(false)]), tuple(lines[len(false) :]), note)
    return Ruled(rating, tuple(true), tuple(false))


def explained(claim: Claim, matches: Sequence[Match], models: Models) -> tuple[Match, ...]:
    """With the reason why each check of this same claim did not settle it."""

    def with_reason(found: Match) -> Match:
        if found.settles or found.relation is Relation.RELATED:
            return found
        obstacle = _obstacle(claim, found.check, models)
        if found.relation is Relation.DENIES:
            return replace(found, obstacle=obstacle or "denying it settles nothing here")
        if carries(claim.text, found, _verdict(found) or Verdict.HALF, models):
            return replace(found, obstacle=obstacle)
        return replace(found, loose=True, obstacle=obstacle or "its wording differs from this")

    return tuple(map(with_reason, matches))


def fact_score(matches: Sequence[Match]) -> float:
    """The paper's score A, 0-100: what the rulings on this same claim make of it.

    A ruling that does not settle the claim counts half, and a related one not at all.
    """
    lent = [(found, rating.confidence) for found in matches if (rating := _lent(found))]
    if settled := [confidence for found, confidence in lent if found.settles]:
        return settled[0]
    leans = [found.probability * (confidence - NEUTRAL) / 2 for found, confidence in lent]
    return NEUTRAL + fmean(leans or [0])


def _lent(found: Match) -> Rating | None:
    """The rating that a match would give the claim."""
    if found.relation is Relation.RELATED or not found.check.rating:
        return None
    rating = found.check.rating
    return rating if found.relation is Relation.SAME else _OPPOSITE.get(rating)


def _verdict(found: Match) -> Verdict | None:
    return rating.verdict if (rating := _lent(found)) else None


def _closest(claim: Claim, matches: list[Match]) -> list[Match]:
    """Of several rulings on one statement, those on this speaker's saying of it at this time."""
    if claim.speaker:
        matches = [m for m in matches if _same_person(claim.speaker, m.check.speaker)] or matches
    return [m for m in matches if _is_fresh(claim, m.check)] or matches


def _obstacle(claim: Claim, check: FactCheck, models: Models) -> str | None:
    text, statement = gist(claim.text), gist(check.statement)
    said = attribution(text)
    if said and not attribution(statement) and words(said.who)[-1:] != words(statement)[:1]:
        if said.is_to(check.speaker or ""):
            return f"that judges what {check.speaker} said, not whether it was said"
        if (
            said.quoted
            and said.who.split()[-1].istitle()
            and said.who.lower() not in statement.lower()
        ):
            return "that does not show who said it"
    if _is_of_another_time(claim, check, models):
        return "that was about another time and does not settle it now"
    return None


def _is_of_another_time(claim: Claim, check: FactCheck, models: Models) -> bool:
    """Whether the claim is about its own day, or a state that changes, and the ruling is not."""
    days = [day for day in (check.stated, check.published) if day]
    text = gist(claim.text)
    span = reach(text)
    if not days:
        return False
    if not claim.date:
        # With no date, a word-for-word repeat is taken to be the rated occasion itself.
        return span is not None and reach(gist(check.statement)) is None
    if claim.date - max(days) <= min(span or FRESH, FRESH) and min(days) - claim.date <= FRESH:
        return False
    return span is not None or claim_kind(text, models).changing > 0.5


def _is_fresh(claim: Claim, check: FactCheck) -> bool:
    then = check.stated or check.published
    return bool(claim.date and then and abs(claim.date - then) <= FRESH)


def _another_speaker(claim: Claim, check: FactCheck) -> bool:
    """ "I never raised taxes" is a different claim in each mouth."""
    if not (claim.speaker and check.speaker and _SELF.search(claim.text)):
        return False
    return not attribution(gist(claim.text)) and not _same_person(claim.speaker, check.speaker)


def _same_person(one: str, other: str | None) -> bool:
    first, second = set(words(one)), set(words(other or ""))
    return bool(first and second) and (first <= second or second <= first)
