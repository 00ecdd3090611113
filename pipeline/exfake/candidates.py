"""Retrieved fact-checks put in order: by their words first, then the likeliest by two models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.exfake.contrast import Contrast, contrast, repeats
from pipeline.exfake.statements import gist, words
from pipeline.exfake.weights import Weights, affine
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.types import FactCheck

RERANKED = 5
_MOST = 40
_HOPELESS = -6.5
_BEHIND = 4.5
"""Screening log-odds below which, or how far behind the best, no model is spent on a check."""


@dataclass(frozen=True, slots=True)
class Candidate:
    check: FactCheck
    statement: str
    contrast: Contrast
    verbatim: bool
    place: int
    """Where retrieval put it, from 0."""
    relevance: float = 0.0
    cosine: float = 0.0
    score: float = 0.0
    """Log-odds that it is about the claim."""
    reranked: bool = False

    @property
    def overlap(self) -> list[float]:
        c = self.contrast
        counts = c.shared, c.names_kept, c.names_lost, c.figures_kept, c.figures_lost
        lengths = c.claim_length, c.statement_length
        return [c.stated, c.titled, c.claimed, c.pairs, *map(math.log1p, (*counts, *lengths))]

    @property
    def screening_features(self) -> list[float]:
        return [*self.overlap, math.log1p(self.place)]

    @property
    def ranking_features(self) -> list[float]:
        return [*self.screening_features, self.relevance, self.cosine]


def ranked(
    claim: str, checks: Sequence[FactCheck], trained: Weights, models: Models
) -> list[Candidate]:
    """Best first. A word-for-word repeat, or a claim with nothing near it, costs no model call."""
    found = _scored(compared(claim, checks, trained.rarity), trained.screen, reranked=False)
    if not found or any(candidate.verbatim for candidate in found):
        return sorted(found, key=lambda candidate: not candidate.verbatim)
    least = max(_HOPELESS, found[0].score - _BEHIND)
    close = [candidate for candidate in found[:RERANKED] if candidate.score >= least]
    read = measured([(claim, candidate) for candidate in close], models)
    return _scored(read, trained.rank, reranked=True) + found[len(close) :]


def compared(claim: str, checks: Sequence[FactCheck], rarity: Floats) -> list[Candidate]:
    """Each check's words beside the claim's. Of copies of one article, the first is kept."""
    found: dict[object, Candidate] = {}
    for check in checks[:_MOST]:
        statement, title = gist(check.statement), gist(check.title or "")
        stated = words(statement)
        copy = (*stated, *words(title), check.ruling, check.speaker, check.published)
        if stated and copy not in found:
            differences = contrast(claim, statement, f"{title} {check.speaker or ''}", rarity)
            verbatim = repeats(claim, statement)
            found[copy] = Candidate(check, statement, differences, verbatim, len(found))
    return list(found.values())


def measured(pairs: Sequence[tuple[str, Candidate]], models: Models) -> list[Candidate]:
    """Each (claim, candidate) with the reranker's and the embedder's view of it."""
    relevance = models.rerank(
        [(claim, f"{c.statement} {gist(c.check.title or '')}".strip()) for claim, c in pairs]
    )
    vectors = models.embed([text for claim, c in pairs for text in (claim, c.statement)])
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
    return [
        replace(candidate, relevance=float(logit), cosine=float(cosine))
        for (_, candidate), logit, cosine in zip(pairs, relevance, cosines, strict=True)
    ]


def _scored(candidates: Sequence[Candidate], layer: Floats, reranked: bool) -> list[Candidate]:
    scored = []
    for candidate in candidates:
        features = candidate.ranking_features if reranked else candidate.screening_features
        score = float(affine(np.array(features, np.float32), layer))
        scored.append(replace(candidate, score=score, reranked=reranked))
    return sorted(scored, key=lambda candidate: -candidate.score)
