"""How claims and search results that are worded like these were rated. It gives no verdict."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from pipeline.claims.worthiness import meaning
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.types import Report

FILE = "prior.safetensors"
Bag = NDArray[np.int64]
"""The distinct words of a text, as sorted hashes."""
_WORD = re.compile(r"[a-z]{2,}|\d+")
_OPENING_CHARS = 400
_MOST_REPORTS = 10


@dataclass(frozen=True, slots=True)
class Wording:
    meaning: Floats
    bags: dict[str, Bag]


def wording(claim: str, reports: Sequence[Report], models: Models) -> Wording:
    openings = (f"{r.title or ''} {r.text}"[:_OPENING_CHARS] for r in reports[:_MOST_REPORTS])
    bags = {"claim": _bag(claim, pairs=True), "reports": _bag(" ".join(openings))}
    return Wording(meaning([claim], models)[0], bags)


def prior(seen: Wording, models: Models) -> Floats:
    """Three logits from the claim's meaning, and three from each bag."""
    tensors = _heads(models.trained(FILE))
    logits = [tensors["meaning.weight"] @ seen.meaning + tensors["meaning.bias"]]
    for name, bag in seen.bags.items():
        places, values = weighted(bag, tensors[f"{name}.vocabulary"], tensors[f"{name}.rarity"])
        logits.append(tensors[f"{name}.weight"][:, places] @ values + tensors[f"{name}.bias"])
    return np.concatenate(logits)


@cache
def _heads(path: Path) -> Mapping[str, NDArray[Any]]:
    return load_file(path)


def _bag(text: str, pairs: bool = False) -> Bag:
    words = _WORD.findall(text.lower())
    if pairs:
        words += [" ".join(pair) for pair in pairwise(words)]
    return np.unique(np.array([zlib.crc32(w.encode()) for w in words], np.int64))


def weighted(bag: Bag, vocabulary: Bag, rarity: Floats) -> tuple[Bag, Floats]:
    """Where a bag's known words stand in the vocabulary, and their TF-IDF, of unit length."""
    places = np.searchsorted(vocabulary, bag).clip(max=len(vocabulary) - 1)
    places = places[vocabulary[places] == bag]
    return places, rarity[places] / max(float(np.linalg.norm(rarity[places])), 1e-6)
