"""Trains Ex-Decision's neuron on the modules' scores for claims whose rating is known."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.optimize import minimize, minimize_scalar

from pipeline.exfake.decision import FILE, inputs
from pipeline.limits import Refused
from pipeline.models.memo import Floats
from pipeline.types import Rating, Scores, Verdict

_ALIKE = 1e-3
"""Pulls the weights together, so a module that the data never hears from gets their mean."""
_EVEN = 5.0
"""Holds the bias near zero: with nothing to go on, the confidence must be 50."""
_ENTITY = 2
"""Ex-Entity's place among the inputs."""
_HEAVIEST = 10


def train(groups: Sequence[Sequence[tuple[Scores, Rating]]], out: Path) -> None:
    """Each group, and in it true and false claims, weigh the same.

    No weight may be negative: more support from a module must never lower the confidence.
    Ex-Entity hardly speaks in a replay, so a weight that `out` already holds for it stays.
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
    if (out / FILE).exists():
        neuron[_ENTITY] = load_file(out / FILE)["weights"][_ENTITY]
    save_file({"weights": neuron[:-1], "bias": neuron[-1:]}, out / FILE)


def train_entity(rows: Sequence[tuple[Scores, Rating]], out: Path) -> float:
    """Refit Ex-Entity's weight alone, on claims of which the other modules know nothing."""
    tensors = load_file(out / FILE)
    x = np.array([inputs(scores)[_ENTITY] for scores, _ in rows])
    target = np.array([rating.confidence / 100 for _, rating in rows])
    if not x.any():
        raise Refused("No official post bears on any of these claims, so there is nothing to fit.")

    def loss(weight: float) -> float:
        z = weight * x + tensors["bias"][0]
        return float(np.mean(np.logaddexp(0, z) - target * z))

    tensors["weights"][_ENTITY] = weight = minimize_scalar(loss, bounds=(0, _HEAVIEST)).x
    save_file(tensors, out / FILE)
    return float(weight)
