"""How often the judge answers and how often it is backwards, and how well its reader reads."""

from collections.abc import Mapping
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from tqdm import tqdm

from pipeline.evaluation.verdicts import Results, run
from pipeline.models import Models, Stance
from pipeline.training import metrics, splits
from pipeline.training.corpora import example
from pipeline.training.lessons import taught
from pipeline.training.metrics import NEITHER, of_decided, with_interval
from pipeline.training.splits import Use
from pipeline.training.table import Table

MEASURES = {
    "Answered": of_decided(metrics.answered),
    "Swapped": of_decided(metrics.swapped),
    "True called true": metrics.true_called_true,
    "Unproven called true or false": metrics.overreach,
}


def everyday(data: Path, models: Models) -> dict[str, Results]:
    """The held-out part of each set, then all of them pooled."""
    sets = {
        name: run([example(row) for row in splits.everyday(data, name, Use.HELD_OUT)], name, models)
        for name in splits.EVERYDAY
    }
    return sets | {"everyday, pooled": reduce(add, sets.values())}


def scorecard(sets: Mapping[str, Results]) -> Table:
    rows: list[list[str | float]] = []
    for name, results in sets.items():
        gold, verdicts = results.gold, results.verdicts
        chances = np.array([j.confidence / 100 for j in results.judgements], np.float32)
        error = metrics.confidence_error(gold[verdicts != NEITHER], chances[verdicts != NEITHER])
        shares = [with_interval(measure, gold, verdicts) for measure in MEASURES.values()]
        rows.append([name, str(len(gold)), *shares, error])
    return Table("Verdicts", ["Set", "Claims", *MEASURES, "Confidence error"], rows)


def stances(data: Path, models: Models) -> Table:
    lessons = list(taught(splits.multifc(data, Use.HELD_OUT), models))
    read = [models.stances([lesson.pair]) for lesson in tqdm(lessons, "stances", disable=None)]
    guesses = np.array([found.probabilities.argmax() for found in read])
    gold = np.array([lesson.stance for lesson in lessons])
    scores = precision_recall_fscore_support(gold, guesses, labels=list(Stance))[:3]
    rows = [[stance.name.lower(), *row] for stance, *row in zip(Stance, *scores, strict=True)]
    note = f"Accuracy {with_interval(metrics.accuracy, gold, guesses)} on {len(gold):,} snippets."
    return Table("The reader", ["Stance", "Precision", "Recall", "F1"], rows, note)
