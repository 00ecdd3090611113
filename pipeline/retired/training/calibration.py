"""Turns an expert's out-of-fold logits into honest probabilities, and says when to abstain."""

from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.metrics import f1_score

from pipeline.evaluation.metrics import FALSE, HALF, NEITHER, TRUE
from pipeline.models.memo import Floats
from pipeline.training.heads import Integers, Mask

# A threshold picked where a limit is just met does worse on new claims, so these leave a margin
# under the 5% that the product aims for.
TRUE_CALLED_FALSE = 0.02
"""The most true claims that may be called false."""
SWAPPED = {FALSE: 0.03, TRUE: 0.12}
"""The most verdicts of each kind that may be the opposite of the truth."""
HALF_WRONG = 0.4
LOWEST = 0.6
_FEWEST = 15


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


def thresholds(probabilities: Floats, grounded: Mask, gold: Integers, weights: Floats) -> Floats:
    """For each verdict, the lowest probability at which its errors stay inside the limits.

    A verdict that never does is never given.
    """
    found = np.full(3, np.inf, np.float32)
    for verdict in (FALSE, HALF, TRUE):
        rows = np.flatnonzero((probabilities.argmax(1) == verdict) & grounded[:, verdict])
        rows = rows[np.argsort(-probabilities[rows, verdict])]
        wrong = gold[rows] != HALF if verdict == HALF else gold[rows] == TRUE - verdict
        errors, given = np.cumsum(weights[rows] * wrong), np.cumsum(weights[rows])
        allowed = (errors <= SWAPPED.get(verdict, HALF_WRONG) * given) & (given >= _FEWEST)
        allowed &= probabilities[rows, verdict] >= LOWEST
        if verdict == FALSE:
            allowed &= errors <= TRUE_CALLED_FALSE * weights[gold == TRUE].sum()
        if allowed.any():
            found[verdict] = probabilities[rows[allowed][-1], verdict]
    return found.clip(max=1)
