"""One space for the index and its queries, whatever their language."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pipeline.claims.language import in_another_language
from pipeline.exfake.weights import verifier
from pipeline.models import DIMENSIONS, Models
from pipeline.models.memo import Floats


def meanings(texts: Sequence[str], models: Models) -> Floats:
    """Unit vectors in the English embedder's space. Only foreign text loads the other embedder."""
    foreign = np.array([in_another_language(text, models) for text in texts], bool)
    vectors = np.zeros((len(texts), DIMENSIONS), np.float32)
    vectors[~foreign] = models.embed(list(compress(texts, ~foreign)))
    mapped = models.embed_foreign(list(compress(texts, foreign))) @ verifier(models).bridge
    vectors[foreign] = mapped / np.linalg.norm(mapped, axis=1, keepdims=True)
    return vectors
