"""Ex-Decision: one sigmoid neuron over the modules' scores (ExFake, Eq. 2)."""

import math
from dataclasses import astuple

from pipeline.models import Models
from pipeline.types import NEUTRAL, Scores


def confidence(scores: Scores, models: Models) -> float:
    """How likely the claim is true, 0-100."""
    inputs = [(score - NEUTRAL) / NEUTRAL for score in astuple(scores)]
    return 100 / (1 + math.exp(-sum(w * x for w, x in zip((2, 0.5, 1, 2), inputs, strict=True))))
