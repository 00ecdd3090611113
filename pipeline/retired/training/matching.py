"""Trains the first "same claim" verifier."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier

from pipeline.exfake.candidates import compared, measured, ranked
from pipeline.exfake.statements import gist
from pipeline.exfake.verifier import RELATIONS, worth_reading
from pipeline.exfake.weights import Weights
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.retired.training.neighbours import neighbours
from pipeline.retired.verifier import decided, features, opposes, probabilities
from pipeline.training import checkthat, perturbations
from pipeline.training.checkthat import Query, Search
from pipeline.training.matching import SEED, rankers
from pipeline.training.pairs import Example, is_held_out, without_answers
from pipeline.training.perturbations import Pair
from pipeline.types import FactCheck, Relation

_UNIT = 70
_DIRECTIONS = 16
_FOLDS = 5
_NETWORKS = 4
_WRONGLY_MATCHED = 0.045
"""The share of held-out tweets that may be matched when their answer is not in the index."""


def gathered(data: Path, models: Models, search: Search) -> tuple[Weights, list[Example], int]:
    """The rankers, the verifier's examples, and how many tweets they came from."""
    trained, tweets, debates = rankers(data, models, search)
    rulings = list(checkthat.politifact(data).values())
    examples = [e for found in tweets for e in _from_tweet(*found, trained, models)]
    seen = [check for check in rulings if check.rating and not is_held_out(check)]
    pairs = list(perturbations.from_statements(seen, _UNIT, SEED))
    for example, other in zip(examples[::2], rulings[::7], strict=False):
        if example.relation is Relation.SAME and example.candidate.contrast.stated > 0.5:
            pairs += filter(
                None, [perturbations.from_post(example.claim, example.candidate.check, other)]
            )
    examples += _from_pairs([*pairs, *neighbours(seen, models)], trained, models)
    for query, checks in debates:
        # A debate line is often only part of what was rated, and its other matches go unlisted.
        for candidate in worth_reading(ranked(gist(query.text), checks, trained, models))[:1]:
            relation = Relation.SAME if candidate.check.url in query.answers else Relation.RELATED
            examples.append(Example(gist(query.text), candidate, relation, "debate", 0.3))
    return trained, examples, len(tweets)


def _from_tweet(
    query: Query, checks: Sequence[FactCheck], trained: Weights, models: Models
) -> list[Example]:
    """Its answer, and whatever the verifier would be shown if the index lacked that answer."""
    text = gist(query.text)
    examples = []
    for candidate in worth_reading(ranked(text, checks, trained, models)):
        if candidate.check.url in query.answers:
            # The data set pairs a check with the tweets that debunk it too.
            odds = models.read([(text, candidate.statement)]).probabilities[0]
            relation = Relation.DENIES if opposes(candidate, odds) else Relation.SAME
            examples.append(Example(text, candidate, relation, "tweet"))
    others = without_answers(checks, [c for c in checks if c.url in query.answers], models)
    return examples + [
        Example(text, candidate, Relation.RELATED, "unanswered tweet")
        for candidate in worth_reading(ranked(text, others, trained, models))
    ]


def _from_pairs(pairs: Sequence[Pair], trained: Weights, models: Models) -> list[Example]:
    """The pairs that would reach the verifier. The others are decided by their words."""
    kept = [
        (pair, candidate)
        for pair in pairs
        for candidate in compared(gist(pair.claim), [pair.check], trained.rarity)
        if not (candidate.contrast.other_figure or candidate.contrast.other_name)
        # A neighbour with the other rating may well be a denial.
        if not (pair.kind == "neighbour" and candidate.contrast.negated)
    ]
    candidates = measured([(gist(pair.claim), candidate) for pair, candidate in kept], models)
    return [
        Example(gist(pair.claim), candidate, pair.relation, pair.kind)
        for (pair, _), candidate in zip(kept, candidates, strict=True)
    ]


def calibrated(
    trained: Weights, examples: Sequence[Example], tweets: int, models: Models
) -> Weights:
    """Fit the verifier. Its temperature and threshold come from out-of-fold answers."""
    states = models.read([(e.claim, e.candidate.statement) for e in examples]).states
    directions = PCA(_DIRECTIONS, random_state=SEED).fit(states).components_
    trained = replace(trained, projection=directions.T)
    odds, inputs = features([(e.claim, e.candidate) for e in examples], trained, models)
    labels = np.array([RELATIONS.index(e.relation) for e in examples])
    emphasis = np.array([e.weight for e in examples])
    folds = np.array([zlib.crc32(e.candidate.statement.encode()) % _FOLDS for e in examples])
    logits = np.zeros((len(examples), len(RELATIONS)))
    for fold in range(_FOLDS):
        rest = folds != fold
        fitted = _fitted(trained, inputs[rest], labels[rest], emphasis[rest])
        logits[~rest] = np.log(probabilities(inputs[~rest], fitted) + 1e-9)
    sharpness = max(
        np.linspace(0.5, 2, 31),
        key=lambda s: emphasis @ log_softmax(logits * s, axis=1)[np.arange(len(labels)), labels],
    )
    chances = softmax(logits * sharpness, axis=1)

    def wrongly_matched(threshold: float) -> float:
        trial = replace(trained, threshold=np.array([threshold], np.float32))
        claims = {
            e.claim
            for e, row, chance in zip(examples, odds, chances, strict=True)
            if e.kind == "unanswered tweet"
            and decided(e.candidate, row, chance, trial).relation is not Relation.RELATED
        }
        return len(claims) / tweets

    threshold = next(t for t in np.linspace(0.5, 1, 51) if wrongly_matched(t) <= _WRONGLY_MATCHED)
    fitted = _fitted(trained, inputs, labels, emphasis)
    return replace(
        fitted, output=fitted.output * float(sharpness), threshold=np.array([threshold], np.float32)
    )


def _fitted(trained: Weights, inputs: Floats, labels: Floats, emphasis: Floats) -> Weights:
    """Several small networks, averaged by laying their hidden units side by side."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    networks = [
        MLPClassifier(
            (24,), alpha=0.3, learning_rate_init=0.01, tol=2e-3, random_state=SEED + n
        ).fit((inputs - mean) / spread, labels, sample_weight=emphasis)
        for n in range(_NETWORKS)
    ]
    first = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    bias = np.hstack([network.intercepts_[0] for network in networks]) - mean @ first
    output = np.vstack([*(n.coefs_[1] for n in networks), sum(n.intercepts_[1] for n in networks)])
    return replace(trained, hidden=np.vstack([first, bias]), output=output / _NETWORKS)
