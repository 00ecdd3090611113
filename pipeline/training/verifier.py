"""Fits the verifier's heads and thresholds, and what finds a foreign claim its candidates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, Ridge

from pipeline.claims.language import in_another_language
from pipeline.exfake import foreign
from pipeline.exfake.candidates import Candidate, compared
from pipeline.exfake.statements import gist
from pipeline.exfake.verifier import RELATIONS, english_inputs, foreign_inputs
from pipeline.exfake.weights import Verifier, Weights, verifier
from pipeline.models import NLI_DIMENSIONS, READER_DIMENSIONS, Models
from pipeline.models.memo import Floats
from pipeline.training.checkthat import Search
from pipeline.training.heads import fit_head, fold_of
from pipeline.training.pairs import Example, across_languages, in_english
from pipeline.training.rewordings import rewordings, rulings
from pipeline.types import FactCheck, Relation

_Inputs = Callable[[Sequence[tuple[str, Candidate]], Models], Floats]

_STRENGTH = 0.3
_STATE = 10
"""The length to which a model's state is scaled, where every other input has a spread of 1."""
_LEAST = 0.8
_WRONG: dict[_Inputs, float] = {english_inputs: 0.025, foreign_inputs: 0.03}
"""Out of fold, the share of near misses that may pass each threshold."""
_BACKWARDS = 0.005
"""Likewise for repeats that pass as denials, and denials that pass as repeats."""


def train(data: Path, out: Path, rankers: Weights, models: Models, search: Search) -> None:
    """`models` must read its weights from `out`, since a search needs the new bridge."""
    checks = rulings(data)
    trained = replace(verifier(models), bridge=_bridge(checks, models))
    trained.save(out)
    english = in_english(data, rankers, models, search)
    others = across_languages(data, rankers, models)
    Verifier(
        *_head(english, english_inputs, READER_DIMENSIONS, 1, models),
        *_head(others, foreign_inputs, NLI_DIMENSIONS, 2, models),
        _foreign_rank(data, checks, rankers, models, search),
        trained.bridge,
    ).save(out)


def _head(
    examples: Sequence[Example], inputs: _Inputs, width: int, states: int, models: Models
) -> tuple[Floats, Floats]:
    """The layer, and its thresholds from folds that share no ruling. The inputs end in `states`."""
    rows = inputs([(e.claim, e.candidate) for e in examples], models)
    scale = rows.std(axis=0) + 1e-6
    scale[-width * states :] = (
        np.sqrt(rows[:, -width * states :].var(axis=0).sum() / states) / _STATE
    )
    labels = np.array([RELATIONS.index(e.relation) for e in examples])
    emphasis = np.array([[e.weight] for e in examples], np.float32)
    targets = np.eye(len(RELATIONS), dtype=np.float32)[labels] * emphasis
    folds = np.array([fold_of(e.candidate.check.url) for e in examples])
    head = fit_head(rows, targets, folds, _STRENGTH, scale)
    chances = softmax(head.unseen, axis=1)
    thresholds = [
        max(
            _LEAST,
            np.quantile(chances[labels == 2, side], 1 - _WRONG[inputs]),
            np.quantile(chances[labels == 1 - side, side], 1 - _BACKWARDS),
        )
        for side in (0, 1)
    ]
    return np.vstack([head.weight.T, head.bias]), np.array(thresholds, np.float32)


def _bridge(checks: Sequence[FactCheck], models: Models) -> Floats:
    """English statements, embedded both ways, show how one space lies in the other."""
    texts = sorted((gist(check.statement) for check in checks[::2]), key=len)
    texts = [text for text in texts if not in_another_language(text, models)]
    ridge = Ridge(0.3, fit_intercept=False).fit(models.embed_foreign(texts), models.embed(texts))
    return np.array(ridge.coef_.T, np.float32)


def _foreign_rank(
    data: Path, checks: Sequence[FactCheck], rankers: Weights, models: Models, search: Search
) -> Floats:
    cases = [case for case in rewordings(data, "train") if in_another_language(case.claim, models)]
    cases = [case for case in cases if case.relation is not Relation.RELATED]
    rows, labels = [], []
    for case, near in zip(cases, search(checks, [(c.claim, None) for c in cases]), strict=True):
        claim = gist(case.claim)
        found = compared(claim, near, rankers.rarity)
        for candidate in foreign.measured([(claim, c) for c in found], models):
            rows.append(foreign.ranking_features(candidate))
            labels.append(candidate.check.url == case.check.url)
    model = LogisticRegression(C=10, max_iter=2000).fit(rows, labels)
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)
