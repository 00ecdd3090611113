"""Two small classifiers: what kind of claim this is, and whether a page says what kind it is."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from safetensors.numpy import load_file
from scipy.special import softmax

from pipeline.claims.worthiness import meaning
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "kinds.safetensors"
NOTICES = ("notice", "text")


class ClaimKind(NamedTuple):
    """Probabilities, which sum to 1."""

    fixed: float
    """A past event or a lasting fact."""
    changing: float
    """A present state that could be otherwise next year."""
    joke: float


def claim_kind(text: str, models: Models) -> ClaimKind:
    return ClaimKind(*_probabilities("claims", [text], models)[0].tolist())


def notices(sentences: Sequence[str], models: Models) -> Floats:
    """For each, the chance that it calls its own page satire, fiction, an advert or retracted."""
    return _probabilities("notices", sentences, models)[:, 0]


def _probabilities(head: str, texts: Sequence[str], models: Models) -> Floats:
    weights = _weights(models.trained(FILE))
    logits = meaning(texts, models) @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
    found: Floats = softmax(logits, axis=1)
    return found


@cache
def _weights(path: Path) -> dict[str, Floats]:
    return load_file(path)
