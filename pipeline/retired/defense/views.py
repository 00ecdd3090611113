"""The defence classifier's inputs. Each view is read by a linear head, and `Bench` weighs them."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from pipeline.defense.prior import weighted as weighted
from pipeline.models import NLI_DIMENSIONS, Models, Readings
from pipeline.models.memo import Floats
from pipeline.retired.defense.casefile import CaseFile
from pipeline.retired.defense.signals import Signals
from pipeline.retired.defense.summary import summary

Bag = NDArray[np.int64]
"""The distinct words of a text, as sorted hashes."""

_WORD = re.compile(r"[a-z]{2,}|\d+")
_NEAR = 0.45
_RATIONALE_CHARS = 260


@dataclass(frozen=True, slots=True)
class Views:
    encodings: dict[str, Floats]
    bags: dict[str, Bag]
    summary: Floats
    look: Floats
    """What the gate reads: how many sources there are, and the share of cut sentences."""


def views(case: CaseFile, found: Signals, rationales: tuple[str, str], models: Models) -> Views:
    """`rationales` are the case for false and the case for true."""
    texts = [passage.text for passage in case.passages]
    near = [text for text, s in zip(texts, found.similarity, strict=True) if s > _NEAR]
    links = " ".join(sorted({passage.report.url or "" for passage in case.passages}))
    sources = {passage.site or id(passage.report) for passage in case.passages}
    joint = defence(case.claim, rationales, models)
    read = case.whole.read
    readings = np.zeros(NLI_DIMENSIONS, np.float32)
    if read:
        readings = softmax(8 * found.similarity[read]) @ case.whole.readings.states
    gist = softmax(6 * found.similarity) @ case.vectors
    return Views(
        {
            "defence": joint.states[0],
            "readings": readings,
            "meaning": np.concatenate([case.claim_vector, gist]),
        },
        {
            "wording": wording(case.claim),
            "evidence": _bag(" ".join(texts)),
            "near": _bag(" ".join(near)),
            "links": _bag(links),
        },
        summary(case, found, joint.probabilities[0]),
        np.array([np.log1p(len(sources)), found.fragment.mean()], np.float32),
    )


def defence(claim: str, rationales: tuple[str, str], models: Models) -> Readings:
    """Eq. 12: one encoding of the claim with both rationales."""
    return models.read([(" ".join(r[:_RATIONALE_CHARS] for r in rationales if r), claim)])


def wording(claim: str) -> Bag:
    return _bag(claim, pairs=True)


def _bag(text: str, pairs: bool = False) -> Bag:
    words = _WORD.findall(text.lower())
    if pairs:
        words += [" ".join(pair) for pair in pairwise(words)]
    return np.unique(np.array([zlib.crc32(w.encode()) for w in words], np.int64))
