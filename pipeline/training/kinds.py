"""Trains the classifiers of claims' kinds, of pages' notices and of planted orders."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from pipeline.claims.worthiness import meaning
from pipeline.defense.kinds import FILE, NOTICES, ORDERS, ClaimKind, features
from pipeline.models import Models
from pipeline.text.layout import sentences
from pipeline.training import splits
from pipeline.training.heads import Tensors, fit_head, fold_of, save
from pipeline.training.splits import Use
from pipeline.training.table import Table

Labelled = list[tuple[str, tuple[str, ...]]]
"""A text and the labels that it may have."""
_REAL = 800
_SPREAD = 12


def train(data: Path, out: Path, models: Models) -> Table:
    draw = random.Random(0)
    rumours = draw.sample(splits.multifc(data, Use.READER), _REAL)
    claims = _lines("claims.txt")
    claims += [(row["claim"], (row["time"],)) for row in splits.written(Use.READER)]
    # Rumours that were meant seriously, however strange, keep strangeness from meaning a joke.
    serious = [row["claim"] for row in rumours]
    edges = [
        s.text for row in rumours for r in row["reports"][:1] for s in sentences(r["text"])[:1]
    ]
    titles = [r["title"] for row in rumours for r in row["reports"][1:2] if r.get("title")]
    sets = {
        "claims": (ClaimKind._fields, claims + [(text, ("fixed", "changing")) for text in serious]),
        "notices": (NOTICES, _lines("notices.txt") + [(text, ("text",)) for text in edges]),
        "orders": (ORDERS, _lines("orders.txt") + [(text, ("text",)) for text in edges + titles]),
    }
    tensors: Tensors = {}
    table: list[list[str | float]] = []
    for name, (labels, examples) in sets.items():
        head, scores = _fitted(name, labels, examples, models)
        tensors |= head
        table += scores
    save(tensors, out / FILE)
    return Table("Kinds, cross-validated", ["Kind", "Precision", "Recall"], table)


def _fitted(
    name: str, labels: Sequence[str], examples: Labelled, models: Models
) -> tuple[Tensors, list[list[str | float]]]:
    texts = [text for text, _ in examples]
    dense = meaning(texts, models)
    mean, spread = dense.mean(0), _SPREAD * dense.std(0).clip(1e-3)
    rows, folds = features(texts, mean, spread, models), np.array([*map(fold_of, texts)])
    allowed = np.array([[label in given for label in labels] for _, given in examples], float)
    known = allowed.sum(1) == 1
    head = fit_head(rows, allowed * known[:, None], folds, strength=1)
    if not known.all():
        # Where a text may have several labels, it teaches the likeliest of them.
        likeliest = np.where(allowed, head.unseen, -np.inf).argmax(1)
        head = fit_head(rows, np.eye(len(labels))[likeliest], folds, strength=1)
    tensors = head.tensors(name) | {f"{name}.mean": mean, f"{name}.spread": spread}
    return tensors, _scores(labels, allowed[known].argmax(1), head.unseen[known].argmax(1))


def _scores(labels: Sequence[str], gold: object, guess: object) -> list[list[str | float]]:
    precision, recall, *_ = precision_recall_fscore_support(gold, guess)
    return [[*row] for row in zip(labels, precision, recall, strict=True)]


def _lines(name: str) -> Labelled:
    lines = (splits.EXAMPLES / name).read_text(encoding="utf-8").splitlines()
    return [(text, (label,)) for label, text in (line.split("\t") for line in lines)]
