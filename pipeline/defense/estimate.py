"""L-Defense from end to end: a claim and its reports in, a cited estimate out."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.defense.casefile import open_case
from pipeline.defense.signals import signals
from pipeline.models import Models
from pipeline.types import NEUTRAL, Line, Probabilities, Report, Verdict


@dataclass(frozen=True, slots=True)
class Estimate:
    verdict: Verdict = Verdict.UNVERIFIED
    probabilities: Probabilities = Probabilities()
    score: float = NEUTRAL
    whats_true: tuple[Line, ...] = ()
    whats_false: tuple[Line, ...] = ()
    sources: int = 0
    note: str | None = None


def estimate(claim: str, reports: Sequence[Report], models: Models) -> Estimate:
    if not reports:
        return Estimate(note="No reports on this claim were found.")
    case = open_case(claim, reports, models)
    true, false = {}, {}
    for part in case.parts or [case.whole]:
        found = signals(case, part)
        true |= {i: case.passages[i].line for i in part.read if found.support[i] > 0.7}
        false |= {i: case.passages[i].line for i in part.read if found.refutation[i] > 0.7}
    weights = len(true) + 0.2, 3 * min(len(true), len(false)) + 0.2, len(false) + 0.2
    guess = Probabilities(*(weight / sum(weights) for weight in weights))
    return Estimate(
        guess.best if true or false else Verdict.UNVERIFIED,
        guess,
        100 * (guess.true + guess.half / 2),
        tuple(true.values())[:3],
        tuple(false.values())[:3],
        len({line.url for line in (true | false).values()}),
    )
