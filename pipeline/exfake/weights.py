"""The matcher's trained parts, as `claimcourt train` writes them."""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "matching.safetensors"
VERIFIER_FILE = "same-claim.safetensors"
BRIDGE_FILE = "bridge.safetensors"
"""The verifier's bulk, kept apart since a new reader leaves it as it is."""


@dataclass(frozen=True, slots=True)
class Weights:
    rarity: Floats
    """Inverse document frequency, 0-1, by a term's bucket."""
    screen: Floats
    """A linear score, bias last, that picks candidates for the reranker."""
    rank: Floats
    """A linear score, bias last, that orders them."""
    projection: Floats
    hidden: Floats
    output: Floats
    threshold: Floats
    """These four are the retired verifier's."""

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


@dataclass(frozen=True, slots=True)
class Verifier:
    english: Floats
    """A linear layer, bias last, with a logit each for the same claim, a denial and neither."""
    english_thresholds: Floats
    """The chances from which a match is called the same claim, and a denial."""
    foreign: Floats
    foreign_thresholds: Floats
    foreign_rank: Floats
    """A linear score, bias last, that orders a foreign claim's candidates."""
    bridge: Floats
    """A linear map from the multilingual embedder's space into the index's."""

    def save(self, folder: Path) -> None:
        arrays = {
            f.name: np.ascontiguousarray(getattr(self, f.name), np.float32) for f in fields(self)
        }
        save_file({"bridge": arrays.pop("bridge")}, folder / BRIDGE_FILE)
        save_file(arrays, folder / VERIFIER_FILE)
        _verifier.cache_clear()


def verifier(models: Models) -> Verifier:
    return _verifier(models.trained(VERIFIER_FILE), models.trained(BRIDGE_FILE))


@lru_cache(maxsize=2)
def _verifier(heads: Path, bridge: Path) -> Verifier:
    return Verifier(**load_file(heads), bridge=load_file(bridge)["bridge"])


def affine(features: Floats, layer: Floats) -> Floats:
    result: Floats = features @ layer[:-1] + layer[-1]
    return result
