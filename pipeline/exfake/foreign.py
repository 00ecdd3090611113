"""Matching a claim in another language, where only names and digits can be compared as words."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline.claims.language import in_other_script
from pipeline.exfake.candidates import Candidate
from pipeline.exfake.contrast import Contrast
from pipeline.exfake.weights import affine
from pipeline.models import Models
from pipeline.models.memo import Floats

_DIGITS = re.compile(r"\d+(?:[.,]\d+| \d{3}\b)*")


def ranked(
    claim: str, candidates: Sequence[Candidate], layer: Floats, models: Models
) -> list[Candidate]:
    """Best first. A word-for-word repeat costs no model call."""
    if not candidates or any(candidate.verbatim for candidate in candidates):
        return sorted(candidates, key=lambda candidate: not candidate.verbatim)
    scored = [
        replace(c, score=float(affine(ranking_features(c), layer)), reranked=True)
        for c in measured([(claim, candidate) for candidate in candidates], models)
    ]
    return sorted(scored, key=lambda candidate: -candidate.score)


def measured(pairs: Sequence[tuple[str, Candidate]], models: Models) -> list[Candidate]:
    """Each (claim, candidate) with the multilingual embedder's view, and its digits compared."""
    vectors = models.embed_foreign([text for claim, c in pairs for text in (claim, c.statement)])
    cosines = (vectors[::2] * vectors[1::2]).sum(axis=1)
    return [
        replace(c, cosine=float(cosine), contrast=_by_digits(claim, c))
        for (claim, c), cosine in zip(pairs, cosines, strict=True)
    ]


def ranking_features(candidate: Candidate) -> Floats:
    c = candidate.contrast
    counts = candidate.place, c.shared, c.names_kept, c.figures_kept, c.figures_added
    return np.array([candidate.cosine, *map(math.log1p, counts)], np.float32)


def wording(claim: str, candidate: Candidate) -> list[float]:
    """What the verifier is told besides the reading."""
    c = candidate.contrast
    names = c.names_kept + c.names_lost
    # Another script spells every name otherwise.
    lost = c.names_lost / names if names and not in_other_script(claim) else 0
    return [candidate.cosine, lost, *map(bool, (c.figures_kept, c.figures_lost, c.figures_added))]


def digits(text: str) -> set[str]:
    """Its figures, such that "200,000", "200.000" and "200 mil" are one."""
    written = (re.sub(r"\D", "", figure) for figure in _DIGITS.findall(text))
    return {_without_thousands("".join(str(int(d)) for d in run)) for run in written}


def _without_thousands(figure: str) -> str:
    zeros = len(figure[1:]) - len(figure[1:].rstrip("0"))
    return figure[: len(figure) - zeros // 3 * 3]


def _by_digits(claim: str, candidate: Candidate) -> Contrast:
    ours, theirs = digits(claim), digits(candidate.statement)
    return replace(
        candidate.contrast,
        figures_kept=len(ours & theirs),
        figures_lost=len(theirs - ours),
        figures_added=len(ours - theirs),
        other_figure=bool(ours - theirs and theirs - ours),
    )
