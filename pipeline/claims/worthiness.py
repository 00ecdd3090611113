"""How likely a sentence is to state something that can be checked and is worth checking."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit
from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.claims.lexicon import WORD, classes, in_dictionary, verb_forms
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "worthiness.safetensors"
BUCKETS = 2**14
WORTH_CHECKING = 0.45
CHECKABLE = 0.3
"""Low, because refusing a real claim costs more than searching for an opinion."""


class Assessment(NamedTuple):
    """Two probabilities for each sentence."""

    worth: Floats
    """That it is worth checking, by ClaimBuster's standard: for picking among sentences."""
    checkable: Floats
    """That it states a fact at all, however small: for a statement that someone asks about."""


def assess(sentences: Sequence[str], models: Models) -> Assessment:
    return Assessment(*chances(sentences, models.weights / FILE, models))


def chances(sentences: Sequence[str], heads: Path, models: Models) -> Floats:
    """A row for each logistic regression in the file, and a column for each sentence."""
    weights = _weights(heads)
    wording = [weights["cues"][found].sum(0) / len(found) ** 0.5 for found in map(cues, sentences)]
    logits = meaning(sentences, models) @ weights["meaning"] + np.array(wording) + weights["bias"]
    found: Floats = expit(logits).T
    return found


def meaning(sentences: Sequence[str], models: Models) -> Floats:
    return np.hstack([models.embed(sentences), models.outline(sentences)])


def cues(sentence: str) -> list[int]:
    """Hashed words, pairs and word classes: tense and person, which an embedding blurs."""
    words = WORD.findall(sentence)
    lower = ["^", *(word.lower() for word in words), "$"]
    shapes = ["^", *(_shape(word, index) for index, word in enumerate(words)), "$"]
    found = {
        *lower,
        *shapes,
        *map(" ".join, pairwise(lower)),
        *map(" ".join, pairwise(shapes)),
        *map(" ".join, zip(shapes, shapes[1:], shapes[2:], strict=False)),
        f"LENGTH {len(words).bit_length()}",
    }
    return sorted({zlib.crc32(cue.encode()) % BUCKETS for cue in found})


def _shape(word: str, index: int) -> str:
    lower = word.lower()
    if word[0].isdigit():
        return "YEAR" if len(word) == 4 and word[:2] in ("19", "20") else "NUMBER"
    if lower.partition("'")[0] in STOP_WORDS:
        return lower
    if (index and word[0].isupper()) or not in_dictionary(lower):
        return "NAME"
    return "+".join(sorted(classes(lower) | verb_forms(lower)))


@lru_cache(maxsize=4)
def _weights(path: Path) -> dict[str, Floats]:
    return load_file(path)
