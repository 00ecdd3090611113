"""The passage that best answers an open question. It is quoted, and never given a verdict."""

from collections.abc import Collection, Sequence

import numpy as np

from pipeline.defense.excerpts import SHORT, excerpts
from pipeline.defense.sites import Reliability, reliability
from pipeline.defense.standing import UNFIT
from pipeline.models import Models
from pipeline.types import Line, Report

ANSWERS = 4.0
"""The reranker's logit from which a passage is taken to answer the question."""
_PAGES = 6
_TRUSTED = (Reliability.RELIABLE, Reliability.ENCYCLOPEDIA)
_FAVOUR = 2.0


def best_passage(
    question: str, reports: Sequence[Report], preferred: Collection[str], models: Models
) -> Line | None:
    """Nothing here weighs one source against another, so a doubtful site is never quoted."""
    found = excerpts(question, reports, models)
    fit = [e.within(SHORT) for e in found if reliability(e.site, preferred) not in UNFIT][:_PAGES]
    lines = [(excerpt, excerpt.line(index)) for excerpt in fit for index in excerpt.kept]
    # A page that asks the same question is the reranker's favourite, and says nothing.
    lines = [(excerpt, line) for excerpt, line in lines if not line.text.endswith("?")]
    if not lines:
        return None
    scores = models.rerank([(question, line.text) for _, line in lines])
    trusted = np.array([reliability(excerpt.site, preferred) in _TRUSTED for excerpt, _ in lines])
    best = int(np.where(scores >= ANSWERS, scores + _FAVOUR * trusted, -np.inf).argmax())
    return lines[best][1] if scores[best] >= ANSWERS else None
