"""Trains Ex-Decision's neuron on the modules' scores for claims whose rating is known."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.optimize import minimize

from pipeline.exfake.decision import FILE, inputs
from pipeline.models.memo import Floats
from pipeline.types import Rating, Scores, Verdict

_ALIKE = 1e-3
"""Pulls the weights together, so a module that the data never hears from gets their mean."""
_EVEN = 5.0
"""Holds the bias near zero: with nothing to go on, the confidence must be 50."""


def train(groups: Sequence[Sequence[tuple[Scores, Rating]]], out: Path) -> None:
    """Each group, and in it true and false claims, weigh the same.

    No weight may be negative: more support from a module must never lower the confidence.
    """
    rows = [row for group in groups for row in group]
    shares: list[float] = []
    for group in groups:
        sizes = Counter(rating.verdict is Verdict.FALSE for _, rating in group)
        shares += [1 / sizes[rating.verdict is Verdict.FALSE] for _, rating in group]
    x = np.array([inputs(scores) for scores, _ in rows])
    target = np.array([rating.confidence / 100 for _, rating in rows])

    def loss(neuron: Floats) -> float:
        z = x @ neuron[:-1] + neuron[-1]
        error = np.average(np.logaddexp(0, z) - target * z, weights=shares)
        return float(error + _ALIKE * neuron[:-2].var() + _EVEN * neuron[-1] ** 2)

    bounds = [*[(0, None)] * (x.shape[1] - 1), (1, 1), (None, None)]
    neuron = minimize(loss, np.zeros(len(bounds)), bounds=bounds).x.astype(np.float32)
    save_file({"weights": neuron[:-1], "bias": neuron[-1:]}, out / FILE)
