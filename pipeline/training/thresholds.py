"""When to abstain: one set of thresholds, under which every set stays inside its error limit."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from pipeline.defense.opinion import Opinion
from pipeline.models.memo import Floats
from pipeline.training.cases import Case
from pipeline.training.metrics import FALSE, HALF, NEITHER, TRUE, coded

SWAPPED = {"written": 0.03, "everyday": 0.06, "multifc": 0.045}
"""Thresholds picked where a limit is just met do worse on new claims, so these leave a margin."""
OVERREACH = 0.17
_HALF = 0.5
_TRIED = np.arange(0.5, 0.96, 0.02)


class Outcome(NamedTuple):
    answered: float
    swapped: float
    upheld: float
    overreach: float


def thresholds(cases: Sequence[Case], unseen: Sequence[Opinion]) -> Floats:
    """For false, half and true. Of those that keep the limits best, the ones that answer most."""

    def merit(tried: Floats) -> tuple[float, float]:
        found = outcomes(cases, unseen, tried)
        over = sum(
            max(each.swapped - SWAPPED[source], 0) + max(each.overreach - OVERREACH, 0)
            for source, each in found.items()
        )
        return -round(over, 3), sum(each.answered + each.upheld / 2 for each in found.values())

    return max((np.array([f, _HALF, t], np.float32) for f, t in product(_TRIED, _TRIED)), key=merit)


def outcomes(cases: Sequence[Case], unseen: Sequence[Opinion], tried: Floats) -> dict[str, Outcome]:
    gold, best = coded([c.example.verdict for c in cases]), coded([o.verdict for o in unseen])
    sure = np.array([opinion.probabilities for opinion in unseen]).max(1)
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
