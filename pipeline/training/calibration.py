"""Turns out-of-fold logits into honest probabilities."""

from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.metrics import f1_score

from pipeline.models.memo import Floats
from pipeline.training.heads import Integers
from pipeline.training.metrics import NEITHER


def offsets(logits: Floats, gold: Integers, weights: Floats) -> Floats:
    """The shift of the class priors that gives the best macro-F1."""
    known = gold != NEITHER

    def f1(shift: Floats) -> float:
        guess = (logits[known] + shift).argmax(1)
        return float(f1_score(gold[known], guess, average="macro", sample_weight=weights[known]))

    steps = np.linspace(-0.6, 0.6, 7)
    return max((np.array([f, h, 0], np.float32) for f, h in product(steps, steps)), key=f1)


def temperature(logits: Floats, gold: Integers, weights: Floats) -> float:
    """Makes the best guess's probability the chance that it is right."""
    known = gold != NEITHER
    right = logits[known].argmax(1) == gold[known]

    def loss(value: float) -> float:
        sure = softmax(logits[known] / value, axis=1).max(1).clip(max=1 - 1e-6)
        return -float(np.average(np.log(np.where(right, sure, 1 - sure)), weights=weights[known]))

    return float(minimize_scalar(loss, bounds=(0.2, 5), method="bounded").x)
