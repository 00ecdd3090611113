"""Fits the best guess that stands where there is no verdict: the evidence, and the wording."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pipeline.defense.parts import hypothesis
from pipeline.defense.prior import wording
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.training import calibration, splits
from pipeline.training.corpora import Example, example
from pipeline.training.heads import Head, Tensors, bag_matrix, fit_head, fold_of
from pipeline.training.metrics import Codes, coded
from pipeline.training.splits import Use

_MEANING_STRENGTH, _BAG_STRENGTH = 0.0005, 1.0


def fit_guess(
    examples: Sequence[Example], evidence: Floats, weights: Floats, priors: dict[str, Floats]
) -> Tensors:
    """`evidence` is the classifier's out-of-fold probabilities for these MultiFC claims."""
    inputs = np.hstack([np.log(evidence), [priors[e.id] for e in examples]])
    gold = coded([e.verdict for e in examples])
    folds = np.array([fold_of(e.id) for e in examples])
    head = fit_head(inputs, _balanced(gold), folds, strength=0.3)
    shift = calibration.offsets(head.unseen, gold, weights)
    heat = calibration.temperature(head.unseen + shift, gold, weights)
    return Head(head.weight / heat, (head.bias + shift) / heat, head.unseen).tensors("guess")


def fit_priors(data: Path, models: Models) -> tuple[Tensors, dict[str, Floats]]:
    """The heads over wording, and every training claim's out-of-fold logits."""
    rows = splits.multifc(data, Use.READER) + splits.multifc(data, Use.CLASSIFIER)
    rated = [e for e in map(example, rows) if e.rating]
    seen = [
        wording(hypothesis(e.claim.text), e.reports, models)
        for e in tqdm(rated, "wording", disable=None)
    ]
    targets = _balanced(coded([e.verdict for e in rated]))
    folds = np.array([fold_of(e.id) for e in rated])
    dense = np.stack([each.meaning for each in seen])
    heads = {"meaning": fit_head(dense, targets, folds, _MEANING_STRENGTH, dense.std(0).clip(1e-3))}
    tensors: Tensors = {}
    for name in seen[0].bags:
        bags = [each.bags[name] for each in seen]
        matrix, vocabulary, rarity = bag_matrix(bags, np.ones(len(bags), bool))
        heads[name] = fit_head(matrix, targets, folds, _BAG_STRENGTH)
        tensors |= {f"{name}.vocabulary": vocabulary, f"{name}.rarity": rarity}
    for name, head in heads.items():
        tensors |= head.tensors(name)
    logits = np.hstack([head.unseen for head in heads.values()])
    return tensors, {e.id: row for e, row in zip(rated, logits, strict=True)}


def _balanced(gold: Codes) -> Floats:
    targets: Floats = np.diag(len(gold) / 3 / np.bincount(gold)).astype(np.float32)[gold]
    return targets
