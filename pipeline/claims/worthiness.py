"""How likely a sentence is to state something that can be checked and is worth checking."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.claims.lexicon import WORD, classes, in_dictionary, verb_forms
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "worthiness.safetensors"
BUCKETS = 2**14
WORTH_CHECKING = 0.5
"""A sentence that is picked from among others must reach this."""
CHECKABLE = 0.25
"""A statement that someone asks about need only reach this: a refusal costs more than a search."""


def worthiness(sentences: Sequence[str], models: Models) -> Floats:
    weights = _weights(models.weights)
    hidden = np.maximum(models.embed(sentences) @ weights["hidden"] + weights["hidden_bias"], 0)
    wording = [weights["cues"][found].sum() / len(found) ** 0.5 for found in map(cues, sentences)]
    logits = hidden @ weights["output"] + np.array(wording, np.float32) + weights["bias"]
    scores: Floats = 1 / (1 + np.exp(-logits))
    return scores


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


@lru_cache(maxsize=2)
def _weights(folder: Path) -> dict[str, Floats]:
    return {name: array.astype(np.float32) for name, array in load_file(folder / FILE).items()}
