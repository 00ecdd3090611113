"""The small classifiers over again for other languages, on the multilingual models."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "multilingual.safetensors"
LABELS = {
    "checkable": ("claim", "talk"),
    "kinds": ("fixed", "changing", "joke"),
    "accusations": ("private", "public", "harmless"),
    "notices": ("notice", "text"),
}
"""Each head's columns."""
WRONGDOING = "Someone is accused of something criminal or shameful."


def foreign_chances(head: str, texts: Sequence[str], models: Models) -> Floats:
    weights = _weights(models.trained(FILE))
    logits = features(head, texts, models) @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
    found: Floats = softmax(logits, axis=1)
    return found


def features(head: str, texts: Sequence[str], models: Models) -> Floats:
    """The NLI model's state holds the tense and tone that an embedding drops. A claim's heads
    share one reading, which would cost too much for every page's notices."""
    vectors = models.embed_foreign(texts)
    if head == "notices":
        return vectors
    return np.hstack([vectors, models.read_foreign([(text, WRONGDOING) for text in texts]).states])


@cache
def _weights(path: Path) -> dict[str, Floats]:
    return load_file(path)
