"""Trains the multilingual heads: on lines in four languages, and on the English examples too."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from pipeline.claims.capitals import capitalised
from pipeline.claims.multilingual import FILE, LABELS, features
from pipeline.models import DIMENSIONS, Models
from pipeline.text.languages import WEIGHED
from pipeline.training import accusations, splits, worthiness
from pipeline.training.accusations import labelled
from pipeline.training.heads import Tensors, fit_head, fold_of, save
from pipeline.training.splits import Use
from pipeline.training.table import Table

_TEACHES = {
    "fixed": ("claim", "fixed", "harmless"),
    "changing": ("claim", "changing", "harmless"),
    "joke": ("joke",),
    "talk": ("talk",),
    "private": ("claim", "private"),
    "public": ("claim", "public"),
    "notice": ("notice",),
    "text": ("text",),
    "rumour": ("claim",),
}
"""What a line's label says to each head."""
_ENGLISH_LINES = 300
"""Of each label."""
_ENGLISH_WEIGHT = 0.4
_STRENGTH = 0.03
_STATE_SCALE = 1.5
"""The NLI model's state counts for this much less than the embedding, column for column."""


def train(data: Path, out: Path, models: Models) -> Table:
    foreign = [
        (text, label, 1.0)
        for code in WEIGHED
        for label, texts in labelled(f"lines-{code}.txt").items()
        for text in texts
    ]
    lines = foreign + [(text, label, _ENGLISH_WEIGHT) for text, label in _english(data)]
    tensors: Tensors = {}
    table: list[list[str | float]] = []
    for name, labels in LABELS.items():
        taught = [line for line in lines if set(labels) & set(_TEACHES[line[1]])]
        texts = [capitalised(text) for text, _, _ in taught]
        targets = np.array(
            [[weight * (each in _TEACHES[label]) for each in labels] for _, label, weight in taught]
        )
        rows = features(name, texts, models)
        scale = rows.std(0).clip(1e-3)
        scale[DIMENSIONS:] *= _STATE_SCALE
        head = fit_head(rows, targets, np.array([*map(fold_of, texts)]), _STRENGTH, scale)
        tensors |= head.tensors(name)
        own = targets.max(1) == 1
        scores = precision_recall_fscore_support(targets[own].argmax(1), head.unseen[own].argmax(1))
        table += [[*row] for row in zip(labels, *scores[:2], strict=True)]
    save(tensors, out / FILE)
    return Table("Other languages, cross-validated", ["Label", "Precision", "Recall"], table)


def _english(data: Path) -> Iterator[tuple[str, str]]:
    found = labelled("claims.txt") | labelled("notices.txt")
    found["talk"] = [row.text for row in worthiness.chat() if not row.claim]
    found["rumour"] = [row["claim"] for row in splits.multifc(data, Use.READER)]
    accusing = [row for row in accusations.written() if row.accuses]
    found["private"] = [row.text for row in accusing if row.private]
    found["public"] = [row.text for row in accusing if not row.private]
    for label, texts in found.items():
        drawn = random.Random(0).sample(texts, min(len(texts), _ENGLISH_LINES))
        yield from ((text, label) for text in drawn)
