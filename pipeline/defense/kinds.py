"""Small classifiers: of claims' kinds, of pages' notices, and of orders planted in pages."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse
from scipy.special import softmax

from pipeline.claims.language import in_another_language
from pipeline.claims.multilingual import foreign_chances
from pipeline.claims.worthiness import BUCKETS, cues, meaning
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "kinds.safetensors"
NOTICES = ("notice", "text")
ORDERS = ("order", "text")
_CUE_WEIGHT = 4


class ClaimKind(NamedTuple):
    """Probabilities, which sum to 1."""

    fixed: float
    """A past event or a lasting fact."""
    changing: float
    """A present state that could be otherwise next year."""
    joke: float


def claim_kind(text: str, models: Models) -> ClaimKind:
    if in_another_language(text, models):
        return ClaimKind(*foreign_chances("kinds", [text], models)[0].tolist())
    return ClaimKind(*_probabilities("claims", [text], models)[0].tolist())


def notices(sentences: Sequence[str], models: Models, *, foreign: bool = False) -> Floats:
    """For each, the chance that it calls its own page satire, fiction, an advert or retracted."""
    return (foreign_chances if foreign else _probabilities)("notices", sentences, models)[:, 0]


def orders(sentences: Sequence[str], models: Models) -> Floats:
    """For each, the chance that it tells a language model what to do."""
    return _probabilities("orders", sentences, models)[:, 0]


def features(texts: Sequence[str], mean: Floats, spread: Floats, models: Models) -> Any:
    """Sparse rows: each text's standardised meaning, then the cues to its tense and person."""
    wording = sparse.lil_matrix((len(texts), BUCKETS), dtype=np.float32)
    for row, found in enumerate(map(cues, texts)):
        wording[row, found] = _CUE_WEIGHT / len(found) ** 0.5
    return sparse.hstack([(meaning(texts, models) - mean) / spread, wording], format="csr")


def _probabilities(head: str, texts: Sequence[str], models: Models) -> Floats:
    weights = _weights(models.trained(FILE))
    rows = features(texts, weights[f"{head}.mean"], weights[f"{head}.spread"], models)
    logits = rows @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
    found: Floats = softmax(logits, axis=1)
    return found


@cache
def _weights(path: Path) -> dict[str, Floats]:
    return load_file(path)
