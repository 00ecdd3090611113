"""One assertion decided. However sure the classifier is, a verdict needs something to cite."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import softmax

from pipeline.defense.extraction import TOP_K, Defence, Record, batch
from pipeline.defense.readings import Reading
from pipeline.defense.standing import SIDES, UNFIT
from pipeline.models.memo import Floats
from pipeline.types import CLASSES, Verdict

FILE = "defence-classifier.safetensors"
_STANDS = 0.35
_WORTH_CITING = 0.25


@dataclass(frozen=True, slots=True)
class Classifier:
    defence: Defence
    tensors: Mapping[str, NDArray[Any]]
    """The thresholds, and the head that makes the best guess."""


@cache
def classifier(path: Path) -> Classifier:
    tensors, defence = load_file(path), Defence()
    defence.load_state_dict(
        {n: torch.tensor(tensors[f"defence.{n}"]) for n in defence.state_dict()}
    )
    return Classifier(defence, tensors)


@dataclass(frozen=True, slots=True)
class Opinion:
    verdict: Verdict
    probabilities: Floats
    """False, half, true."""
    against: list[Reading]
    towards: list[Reading]
    """The two rationales, as far as they may be shown, strongest first."""


@torch.inference_mode()
def opinion(record: Record, defence: Defence, thresholds: Floats) -> Opinion:
    strengths, logits = (found[0].numpy() for found in defence(*batch([record])))
    probabilities = softmax(logits)
    against, towards = rationales(record, strengths)
    verdict = decided(probabilities, bool(against), bool(towards), thresholds)
    return Opinion(verdict, probabilities, against, towards)


def rationales(record: Record, strengths: Floats) -> list[list[Reading]]:
    """For each side, its strongest readings that take that side, still stand and can be trusted."""
    return [
        [
            record.readings[index]
            for index in np.argsort(-strengths[:, side], kind="stable")
            if record.readings[index].leaning is stance
            and record.readings[index].reliability not in UNFIT
            and record.standing[index, side] >= _STANDS
            and strengths[index, side] >= _WORTH_CITING * strengths[:, side].max()
        ][:TOP_K]
        for side, stance in enumerate(SIDES)
    ]


def decided(probabilities: Floats, refuted: bool, supported: bool, thresholds: Floats) -> Verdict:
    best = int(probabilities.argmax())
    grounded = (refuted, refuted and supported, supported)[best]
    sure = sureness(probabilities) >= thresholds[best]
    return CLASSES[best] if grounded and sure else Verdict.UNVERIFIED


def sureness(probabilities: Floats) -> float:
    """Of the likeliest class. True or false is held against the other, which would be backwards;
    a chance of half only makes it Mostly True or Mostly False."""
    false, half, true = probabilities.tolist()
    return float(half if half > max(false, true) else max(false, true) / (false + true))
