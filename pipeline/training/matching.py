"""Trains the matcher: word rarities and two rankers here, and then the verifier."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from pipeline.exfake.candidates import compared, ranked
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import Weights, weights
from pipeline.models import WEIGHTS, Models
from pipeline.models.memo import Floats
from pipeline.text.terms import BUCKETS, terms
from pipeline.training import checkthat, verifier
from pipeline.training.checkthat import Query, Search
from pipeline.types import FactCheck

SEED = 0
_DEBATE_LINES = 300

_Retrieved = tuple[Query, Sequence[FactCheck]]


def train(data: Path, out: Path, models: Models, search: Search) -> None:
    trained, _, _ = rankers(data, models, search)
    trained.save(out)
    verifier.train(data, out, trained, models, search)


def rankers(
    data: Path, models: Models, search: Search
) -> tuple[Weights, list[_Retrieved], list[_Retrieved]]:
    """With the tweets and the debate lines that they were fitted on."""
    snopes, politifact = list(checkthat.snopes(data).values()), checkthat.politifact(data)
    rulings = list(politifact.values())
    tweets = _retrieved(checkthat.tweets(data, "train"), snopes, search)
    lines = random.Random(SEED).sample(checkthat.debates(data, "Train", politifact), _DEBATE_LINES)
    debates = _retrieved(lines, rulings, search)
    return _rankers([*tweets, *debates], _rarity([*snopes, *rulings]), models), tweets, debates


def _retrieved(queries: list[Query], checks: list[FactCheck], search: Search) -> list[_Retrieved]:
    return list(zip(queries, search(checks, [(q.text, None) for q in queries]), strict=True))


def _rarity(checks: Sequence[FactCheck]) -> Floats:
    counts = np.zeros(BUCKETS)
    for check in checks:
        counts[list({term.bucket for term in terms(gist(check.statement))})] += 1
    rarity = 1 - np.log1p(counts) / np.log1p(len(checks))
    return np.array(rarity.astype(np.float16), np.float32)


def _rankers(retrieved: Sequence[_Retrieved], rarity: Floats, models: Models) -> Weights:
    seen = [
        (candidate.screening_features, candidate.check.url in query.answers)
        for query, checks in retrieved
        for candidate in compared(gist(query.text), checks, rarity)
    ]
    screen = _logistic(seen)
    trained = replace(
        weights(WEIGHTS), rarity=rarity, screen=screen, rank=np.zeros(len(screen) + 2, np.float32)
    )
    lists = [
        [
            (candidate.ranking_features, candidate.check.url in query.answers)
            for candidate in ranked(gist(query.text), checks, trained, models)
            if candidate.reranked
        ]
        for query, checks in retrieved
    ]
    return replace(trained, rank=_pairwise(lists))


def _pairwise(lists: Sequence[Sequence[tuple[list[float], bool]]]) -> Floats:
    """Learn to put each answer above its own rivals, then scale the score to log-odds."""
    gaps = np.array(
        [
            np.subtract(answer, rival)
            for seen in lists
            for (answer, right), (rival, also) in product(seen, seen)
            if right and not also
        ]
    )
    model = LogisticRegression(fit_intercept=False, max_iter=2000)
    direction = model.fit(np.vstack([gaps, -gaps]), np.repeat([1, 0], len(gaps))).coef_[0]
    scale, bias = _logistic([([direction @ row], right) for seen in lists for row, right in seen])
    return np.append(direction * scale, bias).astype(np.float32)


def _logistic(seen: Sequence[tuple[list[float], bool]]) -> Floats:
    model = LogisticRegression(C=10, max_iter=2000).fit(*map(np.array, zip(*seen, strict=True)))
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)
