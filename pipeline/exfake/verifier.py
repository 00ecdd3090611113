"""Is a rated statement the same claim, one that the claim denies, or only related to it?"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from pipeline.exfake.candidates import Candidate, ranked
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import Weights, affine, weights
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.models.memo import Floats
from pipeline.types import FactCheck, Match, Relation

RELATIONS = (Relation.SAME, Relation.DENIES, Relation.RELATED)
"""The order of the verifier's outputs."""
_READ = 2
_WORTH_READING = -2.5
_BEHIND = 2.5
"""Ranking log-odds below which, or how far behind the best, a check is not shown to NLI."""


def verify(claim: str, checks: Sequence[FactCheck], models: Models) -> list[Match]:
    """Every distinct check with its relation to the claim, nearest first."""
    text, trained = gist(claim), weights(models.weights)
    candidates = ranked(text, checks, trained, models)
    verified = {}
    if read := worth_reading(candidates):
        odds, inputs = features([(text, candidate) for candidate in read], trained, models)
        for candidate, row, chance in zip(read, odds, probabilities(inputs, trained), strict=True):
            verified[candidate.place] = decided(candidate, row, chance, trained)
    return [verified.get(candidate.place) or _unread(candidate) for candidate in candidates]


def relation_of(claim: str, other: str, models: Models) -> Relation:
    """Whether a claim is the same as another, denies it, or is a different one."""
    found = verify(claim, [FactCheck("", other, None)], models)
    return found[0].relation if found else Relation.RELATED


def worth_reading(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The one or two that NLI is spent on. Another name or figure rules a check out unread."""
    left = [
        c
        for c in candidates
        if c.reranked and not c.contrast.other_figure and not c.contrast.other_name
    ]
    return [c for c in left[:_READ] if c.score >= max(_WORTH_READING, left[0].score - _BEHIND)]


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


def _unread(candidate: Candidate) -> Match:
    if candidate.verbatim:
        return Match(candidate.check, Relation.SAME, 1.0)
    return Match(candidate.check, Relation.RELATED, 0.0)
