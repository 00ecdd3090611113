"""The first "same claim" verifier: a small network over the base NLI model."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from pipeline.exfake.candidates import Candidate
from pipeline.exfake.weights import Weights, affine
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.models.memo import Floats
from pipeline.types import Match, Relation


def features(
    pairs: Sequence[tuple[str, Candidate]], trained: Weights, models: Models
) -> tuple[Floats, Floats]:
    """For each (claim, candidate), NLI's odds with the claim as premise, and the verifier's inputs.

    NLI reads a pair the other way round only where it could prove to be a paraphrase.
    """
    odds, states = models.read([(claim, candidate.statement) for claim, candidate in pairs])
    entailed = [i for i, row in enumerate(odds) if row[ENTAILS] > 0.5]
    back = models.read([(pairs[i][1].statement, pairs[i][0]) for i in entailed]).probabilities
    mutual = np.zeros(len(pairs))
    mutual[entailed] = np.minimum(odds[entailed, ENTAILS], back[:, ENTAILS])
    wording = [
        [
            *(*candidate.overlap, candidate.relevance, candidate.cosine),
            *(c.in_order, c.rarest_lost, c.rarest_added, c.replaced, c.negated),
            *map(math.log1p, (c.names_added, c.figures_added)),
        ]
        for _, candidate in pairs
        for c in [candidate.contrast]
    ]
    columns = [np.array(wording), odds, np.log(odds + 1e-4), mutual, states @ trained.projection]
    return odds, np.column_stack(columns).astype(np.float32)


def probabilities(inputs: Floats, trained: Weights) -> Floats:
    hidden = np.maximum(affine(inputs, trained.hidden), 0)
    result: Floats = softmax(affine(hidden, trained.output), axis=-1)
    return result


def opposes(candidate: Candidate, odds: Floats) -> bool:
    """NLI calls merely different claims contradictory, so the words must show a negation too."""
    return candidate.contrast.negated and bool(odds[CONTRADICTS] > 0.5)


def decided(candidate: Candidate, odds: Floats, chances: Floats, trained: Weights) -> Match:
    same, denies, _ = chances
    relation, chance = (
        (Relation.DENIES, denies) if opposes(candidate, odds) else (Relation.SAME, same)
    )
    sure = chance >= trained.threshold[0]
    return Match(candidate.check, relation if sure else Relation.RELATED, float(same + denies))
