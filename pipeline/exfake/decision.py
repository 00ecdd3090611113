"""Ex-Decision: one sigmoid neuron over the modules' scores (ExFake, Eq. 2)."""

import math
from dataclasses import astuple
from functools import cache
from pathlib import Path

from safetensors.numpy import load_file

from pipeline.models import Models
from pipeline.types import NEUTRAL, Scores

FILE = "decision.safetensors"


def inputs(scores: Scores) -> list[float]:
    """Centred, so that a module with nothing to say adds nothing.

    The evidence's score is a calibrated chance, so it enters as its log-odds, with a weight of 1.
    """
    *modules, evidence = astuple(scores)
    chance = min(max(evidence, 1), 99)
    return [*((score - NEUTRAL) / NEUTRAL for score in modules), math.log(chance / (100 - chance))]


def confidence(scores: Scores, models: Models) -> float:
    """How likely the claim is true, 0-100."""
    weights, bias = _neuron(models.weights)
    total = bias + sum(w * x for w, x in zip(weights, inputs(scores), strict=True))
    return 100 / (1 + math.exp(-total))


@cache
def _neuron(folder: Path) -> tuple[list[float], float]:
    tensors = load_file(folder / FILE)
    return [*tensors["weights"][:3].tolist(), 1.0], float(tensors["bias"][0])
