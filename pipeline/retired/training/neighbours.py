"""Training pairs of real statements: many claims were rated more than once, in other words."""

from collections.abc import Sequence

import numpy as np

from pipeline.exfake.statements import gist, words
from pipeline.models import ENTAILS, Models
from pipeline.training.perturbations import Pair
from pipeline.types import FactCheck, Relation, Verdict

_NEAR_MISSES = 600
_TRIED = 1800
_SHORT = 14
_SIDES = {Verdict.TRUE: 1, Verdict.FALSE: -1}


def neighbours(checks: Sequence[FactCheck], models: Models) -> list[Pair]:
    """Short statements, each with the nearest one that was rated alike or the other way.

    Rated the other way, they are a near miss. Rated alike, they are the same claim if NLI finds
    that each entails the other; those labels are model-labelled.
    """
    texts = [gist(check.statement) for check in checks]
    vectors = models.embed(texts)
    sides = np.array([_SIDES.get(c.rating.verdict, 0) if c.rating else 0 for c in checks])
    short = [i for i, c in enumerate(checks) if sides[i] and len(c.statement.split()) <= _SHORT]
    cosines = vectors[short] @ vectors.T

    def nearest(agreement: int, below: float, count: int) -> list[tuple[int, int]]:
        allowed = cosines * ((sides[short, None] == agreement * sides) & (cosines < below))
        best = (-allowed.max(axis=1)).argsort(kind="stable")[:count]
        return [(short[row], int(allowed[row].argmax())) for row in best]

    alike = [(i, j) for i, j in nearest(1, 0.98, _TRIED) if words(texts[i]) != words(texts[j])]
    for _ in ("one way", "the other"):
        odds = models.read([(texts[i], texts[j]) for i, j in alike]).probabilities
        alike = [(j, i) for (i, j), row in zip(alike, odds, strict=True) if row[ENTAILS] > 0.7]
    both_ways = dict.fromkeys([*alike, *((j, i) for i, j in alike)])
    return [
        Pair(texts[i], checks[j], relation, kind)
        for found, relation, kind in (
            (nearest(-1, 0.9, _NEAR_MISSES), Relation.RELATED, "neighbour"),
            (both_ways, Relation.SAME, "rated again"),
        )
        for i, j in found
    ]
