"""Is a rated statement the same claim, one that the claim denies, or only related to it?"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from pipeline.exfake.candidates import Candidate, ranked
from pipeline.exfake.contrast import contrast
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
_WHOLE = 0.6


def verify(claim: str, checks: Sequence[FactCheck], models: Models) -> list[Match]:
    """Every distinct check with its relation to the claim, nearest first."""
    text, trained = gist(claim), weights(models.weights)
    candidates = ranked(text, checks, trained, models)
    read = worth_reading(candidates)
    odds = models.read([(text, candidate.statement) for candidate in read]).probabilities
    verified = {
        candidate.place: decided(
            candidate, row, probabilities(features(candidate, row), trained), trained
        )
        for candidate, row in zip(read, odds, strict=True)
    }
    return [verified.get(candidate.place) or _unread(candidate) for candidate in candidates]


def worth_reading(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The one or two that NLI is spent on. Another name or figure rules a check out unread."""
    open_ = [
        c
        for c in candidates
        if c.reranked and not c.contrast.other_figure and not c.contrast.other_name
    ]
    return [c for c in open_[:_READ] if c.score >= max(_WORTH_READING, open_[0].score - _BEHIND)]


def features(candidate: Candidate, odds: Floats) -> Floats:
    """`odds` are NLI's for the claim as premise and the statement as hypothesis."""
    c = candidate.contrast
    return np.array(
        [
            *candidate.overlap,
            *(candidate.relevance, candidate.cosine, *odds, *np.log(odds + 1e-4)),
            *(c.in_order, c.rarest_lost, c.rarest_added, c.replaced, c.negated),
            *map(math.log1p, (c.names_added, c.figures_added)),
        ],
        np.float32,
    )


def probabilities(inputs: Floats, trained: Weights) -> Floats:
    hidden = np.maximum(affine(inputs, trained.hidden), 0)
    result: Floats = softmax(affine(hidden, trained.output), axis=-1)
    return result


def decided(candidate: Candidate, odds: Floats, chances: Floats, trained: Weights) -> Match:
    """The verifier's answer, where the words and NLI allow it."""
    same, denies, _ = chances
    words, contradicts = candidate.contrast, odds[CONTRADICTS] > 0.5
    relation = Relation.RELATED
    if same >= trained.threshold[0] and not contradicts:
        relation = Relation.SAME
    # "Born on Mars" contradicts "born in Kenya" too, so only a plain negation is a denial.
    elif (
        denies >= trained.threshold[0] and contradicts and words.negated and words.stated >= _WHOLE
    ):
        relation = Relation.DENIES
    return Match(candidate.check, relation, float(same + denies))


def _unread(candidate: Candidate) -> Match:
    if candidate.verbatim:
        return Match(candidate.check, Relation.SAME, 1.0)
    return Match(candidate.check, Relation.RELATED, 0.0)


def adds_nothing(claim: str, found: Match, models: Models) -> bool:
    """Whether the claim says no more than the statement, or than its plain denial."""
    text, check = gist(claim), found.check
    statement, around = gist(check.statement), f"{gist(check.title or '')} {check.speaker or ''}"
    words = contrast(text, statement, around, weights(models.weights).rarity)
    if words.claimed >= 0.9 and not words.figures_added:
        return True
    if found.relation is Relation.DENIES:
        return words.claimed >= _WHOLE and not words.figures_added and not words.names_added
    return bool(models.read([(statement, text)]).probabilities[0, ENTAILS] > 0.5)
