"""The fact-checks that do not settle a claim but are worth its reader's time, and what to say."""

from collections.abc import Sequence
from textwrap import shorten

from pipeline.exfake.labels import BRIEF, rated
from pipeline.exfake.statements import gist
from pipeline.types import Match, Relation, Verdict

USEFUL = 0.3
"""A fact-check less likely than this to be the claim would distract, unless plainly alike."""
_MOST = 2
_DENIED = {Verdict.TRUE: Verdict.FALSE, Verdict.FALSE: Verdict.TRUE}


def near(matches: Sequence[Match]) -> list[Match]:
    """Beside a ruling, those that differ from it. Without one, the nearest, and any dissent."""
    likely = [
        m
        for m in matches
        if m.alike or m.probability >= USEFUL or m.relation is not Relation.RELATED
    ]
    likely.sort(key=lambda m: (not m.settles, not is_exact(m), m.relation is Relation.RELATED))
    if not likely:
        return []
    first, *rest = likely
    dissent = [m for m in rest if m.relation is not Relation.RELATED and _differ(first, m)]
    if first.settles:
        return dissent[:_MOST]
    return [first, *(dissent or [m for m in rest if not is_exact(first) or is_exact(m)])][:_MOST]


def is_exact(match: Match) -> bool:
    """Whether the publisher rated this very statement."""
    return match.relation is Relation.SAME and not (match.loose or match.opposed)


def disagree(shown: Sequence[Match]) -> bool:
    """Whether these are different rulings on this very statement."""
    return len(shown) > 1 and all(map(is_exact, shown)) and _differ(*shown[:2])


def told(match: Match, *, dated: bool = True, longest: int = BRIEF) -> str:
    """For example, "PolitiFact rated a similar statement False on 3 May 2024"."""
    if match.opposed or match.relation is Relation.DENIES:
        what = "an opposing statement"
    else:
        what = "this statement" if is_exact(match) else "a similar statement"
    day = match.check.published
    when = f" on {day.day} {day:%b %Y}" if day and dated else ""
    return rated(match.check, what, longest) + when


def summary(matches: Sequence[Match]) -> str:
    """For a reader with only the note: what the rulings on this same claim said."""
    shown = [match for match in near(matches) if match.relation is not Relation.RELATED]
    sentences = [_sentence(match) for match in shown]
    return " ".join(["Rulings differ:", *sentences] if disagree(shown) else sentences)


def _sentence(match: Match) -> str:
    quoted = "" if is_exact(match) else f" ({shorten(gist(match.check.statement), 200)})"
    return told(match) + quoted + (f", but {match.obstacle}." if match.obstacle else ".")


def _differ(one: Match, other: Match) -> bool:
    ours, theirs = one.check, other.check
    if not (ours.rating and theirs.rating):
        # "Misleading" and "Missing context" are two houses' words, and no quarrel.
        return bool(ours.rating or theirs.rating)
    verdict = ours.rating.verdict
    if (one.relation is Relation.DENIES) != (other.relation is Relation.DENIES):
        verdict = _DENIED.get(verdict, verdict)
    return verdict is not theirs.rating.verdict
