"""Is a rated statement the same claim, one that the claim denies, or only related to it?"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from pipeline.claims.language import in_another_language
from pipeline.exfake import foreign
from pipeline.exfake.candidates import Candidate, compared, ranked
from pipeline.exfake.speakers import voiced
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import affine, verifier, weights
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.types import FactCheck, Match, Relation

RELATIONS = (Relation.SAME, Relation.DENIES, Relation.RELATED)
"""The order of the verifier's outputs."""
_READ = 2
_WORTH_READING = -2.5
_BEHIND = 2.5
"""Ranking log-odds below which, or how far behind the best, a check is not read."""
_ALIKE = 0.0
"""Ranking log-odds from which the first check is worth showing, even if it is another claim.

In English only: the other ranker was fitted on claims that all have a ruling."""


def verify(claim: str, checks: Sequence[FactCheck], models: Models) -> list[Match]:
    """Every distinct check with its relation to the claim, nearest first."""
    text, rankers, trained = gist(claim), weights(models.weights), verifier(models)
    english = not in_another_language(text, models)
    if not english:
        found = compared(text, checks, rankers.rarity)
        candidates = foreign.ranked(text, found, trained.foreign_rank, models)
        inputs, head, thresholds = foreign_inputs, trained.foreign, trained.foreign_thresholds
    else:
        candidates = ranked(text, checks, rankers, models)
        inputs, head, thresholds = english_inputs, trained.english, trained.english_thresholds
    verified = {}
    if read := worth_reading(candidates):
        chances = softmax(affine(inputs([(text, c) for c in read], models), head), axis=1)
        verified = {
            c.place: _read(c, row, thresholds, leads=english and c is read[0])
            for c, row in zip(read, chances, strict=True)
        }
    return [verified.get(candidate.place) or _unread(candidate) for candidate in candidates]


def relation_of(claim: str, other: str, models: Models) -> Relation:
    """Whether a claim is the same as another, denies it, or is a different one."""
    found = verify(claim, [FactCheck("", other, None)], models)
    return found[0].relation if found else Relation.RELATED


def worth_reading(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The one or two that a reading is spent on. Another figure rules a check out unread."""
    left = [c for c in candidates if c.reranked and not c.contrast.other_figure]
    return [c for c in left[:_READ] if c.score >= max(_WORTH_READING, left[0].score - _BEHIND)]


def english_inputs(pairs: Sequence[tuple[str, Candidate]], models: Models) -> Floats:
    """For each (claim, candidate): the wording, then the claim's stance to it, then the state."""
    stances, states = models.compare(_texts(pairs))
    wording = [
        [
            *(*candidate.overlap, candidate.relevance, candidate.cosine),
            *(c.in_order, c.rarest_lost, c.rarest_added, c.replaced, c.negated, c.other_name),
            *map(math.log1p, (c.names_added, c.figures_added)),
        ]
        for _, candidate in pairs
        for c in [candidate.contrast]
    ]
    return np.hstack([wording, stances, np.log(stances + 1e-4), states], dtype=np.float32)


def foreign_inputs(pairs: Sequence[tuple[str, Candidate]], models: Models) -> Floats:
    """As `english_inputs`. The multilingual model is the weaker, and reads a pair both ways."""
    texts = _texts(pairs)
    there, back = models.read_foreign(texts), models.read_foreign([(b, a) for a, b in texts])
    odds = np.hstack([there.probabilities, back.probabilities])
    wording = np.array([foreign.wording(*pair) for pair in pairs])
    columns = [wording, odds, np.log(odds + 1e-4), there.states, back.states]
    return np.hstack(columns, dtype=np.float32)


def _texts(pairs: Sequence[tuple[str, Candidate]]) -> list[tuple[str, str]]:
    return [(claim, voiced(c.statement, c.check.speaker, claim)) for claim, c in pairs]


def _read(candidate: Candidate, chances: Floats, thresholds: Floats, *, leads: bool) -> Match:
    same, denies, _ = chances.tolist()
    leaning = int(denies > same)
    relation = RELATIONS[leaning] if chances[leaning] >= thresholds[leaning] else Relation.RELATED
    alike = leads and candidate.score >= _ALIKE and not candidate.contrast.other_name
    return Match(candidate.check, relation, same + denies, opposed=denies > same, alike=alike)


def _unread(candidate: Candidate) -> Match:
    if candidate.verbatim:
        return Match(candidate.check, Relation.SAME, 1.0)
    return Match(candidate.check, Relation.RELATED, 0.0)
