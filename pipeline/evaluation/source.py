"""Ex-Source alone: how well a speaker's earlier rulings foretell the next."""

import datetime as dt
from collections.abc import Sequence
from pathlib import Path

from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from pipeline.exfake.source import topic_of
from pipeline.models import Models
from pipeline.training import checkthat
from pipeline.training.replay import Lookups
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Rating, Verdict

METRICS = ("Accuracy", "Macro-precision", "Macro-recall", "Macro-F1")
_YEARS = range(2016, 2021)
_DAY = dt.timedelta(days=1)


def metrics(ratings: Sequence[Rating], confidences: Sequence[float]) -> list[float]:
    """The paper's four metrics for Half True or better against the rest, cut as Table I cuts."""
    truth = [rating.verdict is not Verdict.FALSE for rating in ratings]
    guess = [Rating.of(confidence).verdict is not Verdict.FALSE for confidence in confidences]
    scores = precision_recall_fscore_support(truth, guess, average="macro", zero_division=0)
    return [float(score) for score in (accuracy_score(truth, guess), *scores[:3])]


def tables(data: Path, models: Models, lookups: Lookups) -> list[Table]:
    checks = list(checkthat.politifact(data).values())
    rated = [
        (check, check.rating, check.published)
        for check in checks
        if check.rating and check.published and check.published.year in _YEARS
    ]
    ways: dict[str, list[tuple[str, dt.date, str | None]]] = {
        "Claimcourt: Eq. 1 over earlier rulings": [
            (check.speaker or "", day - _DAY, None) for check, _, day in rated
        ],
        "… only those published before the statement was made": [
            (check.speaker or "", min(check.stated or day, day) - _DAY, None)
            for check, _, day in rated
        ],
        "… only those on the same topic": [
            (check.speaker or "", day - _DAY, topic_of(check.statement, models))
            for check, _, day in rated
        ],
    }
    scores = iter(lookups.legitimacy(checks, [asked for way in ways.values() for asked in way]))
    ratings = [rating for _, rating, _ in rated]
    rows: list[list[str | float]] = [
        [name, *metrics(ratings, [next(scores) for _ in rated])] for name in ways
    ]
    literal = "Paper's rule with no evidence: a history of its own past scores"
    return [
        Table(
            f"Ex-Source alone on {len(rated):,} PolitiFact rulings, 2016–20",
            ["History", *METRICS],
            [*rows, [literal, *metrics(ratings, [NEUTRAL] * len(rated))]],
            "The target is a macro-F1 of 0.67; the paper reports 0.68 on its tweets. A history "
            "that is fed only its own scores never leaves 50.",
        )
    ]
