"""Turns an expert's out-of-fold logits into honest probabilities, and says when to abstain."""

import numpy as np

from pipeline.models.memo import Floats
from pipeline.training.calibration import offsets as offsets
from pipeline.training.calibration import temperature as temperature
from pipeline.training.heads import Integers, Mask
from pipeline.training.metrics import FALSE, HALF, TRUE

# A threshold picked where a limit is just met does worse on new claims, so these leave a margin
# under the 5% that the product aims for.
TRUE_CALLED_FALSE = 0.02
"""The most true claims that may be called false."""
SWAPPED = {FALSE: 0.03, TRUE: 0.12}
"""The most verdicts of each kind that may be the opposite of the truth."""
HALF_WRONG = 0.4
LOWEST = 0.6
_FEWEST = 15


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
