"""The evaluation's picture: a confusion matrix, and error against coverage."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pipeline.evaluation.verdicts import Results
from pipeline.training import metrics
from pipeline.training.metrics import FALSE, HALF, NEITHER, TRUE


def draw(results: Results, path: Path) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    _confusion(left, results)
    _coverage(right, results)
    figure.savefig(path, dpi=90)


def _confusion(axes: Axes, results: Results) -> None:
    order, gold, given = (TRUE, HALF, FALSE, NEITHER), results.gold, results.verdicts
    counts = np.array([[((gold == a) & (given == b)).sum() for b in order] for a in order])
    axes.imshow(counts / counts.sum(1, keepdims=True).clip(1), cmap="Blues", vmin=0, vmax=1.6)
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center")
    axes.set_xticks(range(4), ["true", "half", "false", "no verdict"])
    axes.set_yticks(range(4), ["true", "half", "false", "unproven"])
    axes.set(title="Verdicts as shipped", xlabel="Claimcourt", ylabel="Fact-checker")


def _coverage(axes: Axes, results: Results) -> None:
    gold, guesses, given = results.gold, results.guesses, results.verdicts
    sure = results.probabilities.max(1)
    shares = np.linspace(0.05, 1, 40)
    answers = [np.where(sure >= np.quantile(sure, 1 - s), guesses, NEITHER) for s in shares]
    axes.plot(shares, [1 - metrics.right(gold, a) for a in answers], label="any error")
    axes.plot(shares, [metrics.swapped(gold, a) for a in answers], label="true and false swapped")
    shipped = [1 - metrics.right(gold, given), metrics.swapped(gold, given)]
    axes.scatter([metrics.answered(gold, given)] * 2, shipped, color="black", label="as shipped")
    axes.set(title="Answering only the surest guesses", xlabel="Share answered", ylabel="Error")
    axes.legend()
