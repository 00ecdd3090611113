"""Loads each encoder: converted for a CPU, and as the library runs it for a GPU or `exact`."""

from collections.abc import Sequence

import numpy as np

from pipeline.models import plans
from pipeline.models.loading import Embedder, PairModel, by_library
from pipeline.models.memo import Floats
from pipeline.models.plans import OUTLINE_LAYERS
from pipeline.models.runtime import Encoder


def load_embedder(name: str, exact: bool) -> tuple[Embedder, Embedder]:
    """The sentence embedding, and the mean token state after `OUTLINE_LAYERS` layers."""
    if by_library(exact):
        from pipeline.models import library

        return library.embedder(name)
    encoder = Encoder(plans.embedder(name))

    def means(texts: Sequence[str], depths: Sequence[int]) -> Floats:
        return np.stack([states.mean(0) for states in encoder.each([[t] for t in texts], depths)])

    def embed(texts: Sequence[str]) -> Floats:
        vectors = means(texts, ())
        units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units

    return embed, lambda texts: means(texts, [OUTLINE_LAYERS])


def load_pair_model(name: str, exact: bool) -> PairModel:
    if by_library(exact):
        from pipeline.models import library

        return library.pair_model(name, exact)
    encoder = Encoder(plans.classifier(name))
    return lambda pairs: np.concatenate(encoder.each(pairs))
