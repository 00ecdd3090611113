"""When to abstain: one set of thresholds, for every kind of evidence."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from pipeline.defense.opinion import Opinion, sureness
from pipeline.models.memo import Floats
from pipeline.training.cases import Case
from pipeline.training.metrics import FALSE, HALF, NEITHER, TRUE, coded

_HALF = 0.5
_TRIED = np.arange(0.5, 0.96, 0.01)


class Outcome(NamedTuple):
    answered: float
    swapped: float
    upheld: float
    overreach: float


AIMS = {
    "written": Outcome(0.8, 0.03, 0.8, 0.1),
    "everyday": Outcome(0.54, 0.07, 0.5, 0.2),
    "multifc": Outcome(0.35, 0.05, 0.2, 0.2),
}
"""The least to answer and uphold, and the most to swap and overreach.

On everyday claims, the first two are what the plain reader is known to answer and uphold.
"""
_MORE_IS_BETTER = np.array([1, -1, 1, -1])


def thresholds(cases: Sequence[Case], unseen: Sequence[Opinion]) -> Floats:
    """For false, half and true: those that fall least short of the aims, and then swap fewest."""

    def merit(tried: Floats) -> tuple[float, float]:
        found = outcomes(cases, unseen, tried)
        margins = [_MORE_IS_BETTER * (np.divide(found[name], AIMS[name]) - 1) for name in found]
        return np.minimum(margins, 0).sum(), -sum(each.swapped for each in found.values())

    return max((np.array([f, _HALF, t], np.float32) for f, t in product(_TRIED, _TRIED)), key=merit)


def outcomes(cases: Sequence[Case], unseen: Sequence[Opinion], tried: Floats) -> dict[str, Outcome]:
    gold, best = coded([c.example.verdict for c in cases]), coded([o.verdict for o in unseen])
    sure = np.array([sureness(opinion.probabilities) for opinion in unseen])
    verdicts = np.where(sure >= tried[best], best, NEITHER)
    sources = np.array([case.source for case in cases])
    weights = np.array([case.weight for case in cases])
    decided, sided = ((codes != NEITHER) & (codes != HALF) for codes in (gold, verdicts))
    shares = [
        (verdicts != NEITHER, decided),
        (sided & (verdicts == FALSE + TRUE - gold), decided & (verdicts != NEITHER)),
        (verdicts == TRUE, gold == TRUE),
        (sided, gold == NEITHER),
    ]
    found = {}
    for source in dict.fromkeys(sources.tolist()):
        own = weights * (sources == source)
        found[source] = Outcome(*(float(own @ (a & b) / max(own @ b, 1)) for a, b in shares))
    return found
