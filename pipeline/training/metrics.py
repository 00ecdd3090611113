"""The measures, over gold labels and guesses coded as 0 false, 1 half, 2 true and -1 neither."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.models.memo import Floats
from pipeline.types import CLASSES, Verdict

Codes = NDArray[np.int64]
FALSE, HALF, TRUE, NEITHER = 0, 1, 2, -1
_RESAMPLES = 1000


def coded(verdicts: Sequence[Verdict]) -> Codes:
    return np.array([CLASSES.index(v) if v in CLASSES else NEITHER for v in verdicts])


def _share(among: NDArray[np.bool_]) -> float:
    return float(among.mean()) if len(among) else 0.0


def macro_f1(gold: Codes, guess: Codes) -> float:
    """Three-way; claims that the fact-checker found unproven are left out."""
    gold, guess = gold[gold != NEITHER], guess[gold != NEITHER]
    hits = np.array([((gold == c) & (guess == c)).sum() for c in range(3)])
    sizes = np.array([(gold == c).sum() + (guess == c).sum() for c in range(3)])
    return float(np.mean(2 * hits / sizes.clip(1)))


def accuracy(gold: Codes, guess: Codes) -> float:
    return _share(gold == guess)


def answered(gold: Codes, verdict: Codes) -> float:
    return _share(verdict != NEITHER)


def right(gold: Codes, verdict: Codes) -> float:
    """Of the verdicts given, the share that are exactly right."""
    return _share((gold == verdict)[verdict != NEITHER])


def swapped(gold: Codes, verdict: Codes) -> float:
    """Of the verdicts given, the share with true and false exchanged."""
    return _share(((gold != NEITHER) & (abs(gold - verdict) == 2))[verdict != NEITHER])


def true_called_false(gold: Codes, verdict: Codes) -> float:
    return _share(verdict[gold == TRUE] == FALSE)


def true_called_true(gold: Codes, verdict: Codes) -> float:
    return _share(verdict[gold == TRUE] == TRUE)


def of_decided(measure: Callable[[Codes, Codes], float]) -> Callable[[Codes, Codes], float]:
    """The measure over the claims that are labelled true or false."""
    return lambda gold, verdict: measure(
        *(c[np.isin(gold, (FALSE, TRUE))] for c in (gold, verdict))
    )


def overreach(gold: Codes, verdict: Codes) -> float:
    """Of the claims that are labelled unproven, the share called true or false."""
    return _share(np.isin(verdict[gold == NEITHER], (FALSE, TRUE)))


def confidence_error(gold: Codes, chance: Floats) -> float:
    """The expected gap between the chance given that a claim is true and how often it is."""
    gold, chance = gold[gold != NEITHER], chance[gold != NEITHER]
    gaps = np.bincount((chance * 10).astype(int).clip(0, 9), chance - gold / TRUE)
    return float(abs(gaps).sum() / max(len(gold), 1))


def discrepancy(gold: Codes, guess: Codes) -> float:
    """L-Defense's D: the mean distance between labels scored 0, 2.5 and 5."""
    return float(2.5 * abs(gold - guess)[gold != NEITHER].mean())


def calibration_error(gold: Codes, probabilities: Floats) -> float:
    """The expected gap between the best guess's probability and its accuracy, in ten bins."""
    gold, probabilities = gold[gold != NEITHER], probabilities[gold != NEITHER]
    sure = probabilities.max(1)
    gaps = np.bincount((sure * 10).astype(int).clip(0, 9), sure - (probabilities.argmax(1) == gold))
    return float(abs(gaps).sum() / len(gold))


def with_interval(measure: Callable[..., float], *columns: Codes | Floats) -> str:
    """The figure with its 95% bootstrap interval over claims."""
    size = len(columns[0])
    samples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    low, high = np.quantile([measure(*(c[s] for c in columns)) for s in samples], [0.025, 0.975])
    return f"{measure(*columns):.3f} ({low:.3f}–{high:.3f})"
