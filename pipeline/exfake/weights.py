"""The matcher's trained parts, as `claimcourt train` writes them."""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from pipeline.models.memo import Floats

FILE = "matching.safetensors"


@dataclass(frozen=True, slots=True)
class Weights:
    rarity: Floats
    """Inverse document frequency, 0-1, by a term's bucket."""
    screen: Floats
    """A linear score, bias last, that picks candidates for the reranker."""
    rank: Floats
    """A linear score, bias last, that orders them."""
    projection: Floats
    """The main directions of the NLI model's final state, which the verifier also reads."""
    hidden: Floats
    output: Floats
    """The verifier's two layers, each with its bias as the last row."""
    threshold: Floats
    """The probability from which a match is called the same claim."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {
            f.name: np.ascontiguousarray(getattr(self, f.name), np.float32) for f in fields(self)
        }
        save_file(arrays | {"rarity": self.rarity.astype(np.float16)}, folder / FILE)
        weights.cache_clear()


@lru_cache(maxsize=2)
def weights(folder: Path) -> Weights:
    return Weights(**{name: a.astype(np.float32) for name, a in load_file(folder / FILE).items()})


def affine(features: Floats, layer: Floats) -> Floats:
    result: Floats = features @ layer[:-1] + layer[-1]
    return result
