"""Linear heads, fitted with out-of-fold predictions so that the next stage can trust them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from pipeline.defense.prior import Bag, weighted
from pipeline.models.memo import Floats

FOLDS = 5
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Tensors = dict[str, NDArray[Any]]


@dataclass(frozen=True, slots=True)
class Head:
    weight: Floats
    bias: Floats
    unseen: Floats
    """Every row's logits, from a head that was not trained on it."""

    def tensors(self, name: str) -> Tensors:
        return {f"{name}.weight": self.weight, f"{name}.bias": self.bias}


def save(tensors: Tensors, path: Path) -> None:
    kept = {
        name: np.ascontiguousarray(t, np.float32 if t.dtype.kind == "f" else t.dtype)
        for name, t in tensors.items()
    }
    save_file(kept, path)


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def bag_matrix(bags: Sequence[Bag], use: Mask) -> tuple[Any, Bag, Floats]:
    """TF-IDF rows, the vocabulary of words in two or more of the `use` rows, and their rarity."""
    words, seen = np.unique(np.concatenate(list(compress(bags, use))), return_counts=True)
    vocabulary = words[seen > 1]
    rarity = (1 + np.log(use.sum() / seen[seen > 1])).astype(np.float32)
    places, values = zip(*(weighted(bag, vocabulary, rarity) for bag in bags), strict=True)
    cells = np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)])
    return sparse.csr_matrix(cells, (len(bags), len(vocabulary))), vocabulary, rarity


def fit_head(
    rows: Any, targets: Floats, folds: Integers, strength: float, scale: Floats | None = None
) -> Head:
    """`targets` has a weight for each row and class, so a row may teach several, or none.

    Dense rows are divided by `scale` for the fit, and the head takes them as they came.
    """
    mean = 0 if scale is None else rows.mean(0)
    scaled = rows if scale is None else (rows - mean) / scale
    unseen = np.zeros(targets.shape, np.float32)
    # The last round holds nothing out.
    for held in (folds == fold for fold in range(FOLDS + 1)):
        row, label = np.nonzero(targets * ~held[:, None])
        model = LogisticRegression(C=strength, tol=3e-4, max_iter=300)
        model.fit(scaled[row], label, targets[row, label])
        weight, bias = model.coef_, model.intercept_
        if len(weight) == 1:
            weight, bias = np.concatenate([0 * weight, weight]), np.concatenate([0 * bias, bias])
        unseen[held] = scaled[held] @ weight.T + bias
    if scale is not None:
        weight, bias = weight / scale, bias - (weight / scale) @ mean
    return Head(weight, bias, unseen)
