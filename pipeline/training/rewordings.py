"""Model-written claims that repeat, deny or only resemble a rated statement."""

import datetime as dt
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline.training import checkthat
from pipeline.training.perturbations import Pair
from pipeline.types import FactCheck, Rating, Relation

WRITTEN = Path(__file__).parent / "examples/matches.jsonl"
KINDS = {
    "same": Relation.SAME,
    "denies": Relation.DENIES,
    "other": Relation.RELATED,
    "foreign": Relation.SAME,
}
_FIRST_DAY = dt.date(2017, 1, 1)


def rulings(data: Path) -> list[FactCheck]:
    """PolitiFact's rulings of the years from which the reworded ones were drawn."""
    checks = checkthat.politifact(data).values()
    return [check for check in checks if check.published and check.published >= _FIRST_DAY]


def rewordings(data: Path, split: str) -> list[Pair]:
    checks = {check.url: check for check in checkthat.politifact(data).values()}
    return [
        Pair(row[kind], checks[row["url"]], relation, kind)
        for row in _rows(data / f"rewordings/{split}.jsonl")
        for kind, relation in KINDS.items()
        if kind in row
    ]


def written() -> list[Pair]:
    return [
        Pair(text, check, relation, "written")
        for number, row in enumerate(_rows(WRITTEN))
        for check in [
            FactCheck(f"written:{number}", row["statement"], Rating.FALSE, speaker=row["speaker"])
        ]
        for relation in Relation
        for text in row[relation.value]
    ]


def _rows(path: Path) -> Iterator[Any]:
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())
