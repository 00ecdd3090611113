"""The labelled claims that fit the classifier, as the tuned reader reads them."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from pipeline.defense.digest import digested
from pipeline.defense.extraction import Record, record
from pipeline.defense.kinds import claim_kind
from pipeline.defense.parts import hypothesis
from pipeline.defense.readings import read
from pipeline.models import Models
from pipeline.training import splits
from pipeline.training.corpora import Example, example
from pipeline.training.splits import Use

_DRAWN = {
    ("snopes", "true"): 150,
    ("snopes", "half"): 70,
    ("snopes", "false"): 300,
    ("politifact", "true"): 50,
    ("politifact", "half"): 40,
    ("politifact", "false"): 60,
}
"""How many MultiFC claims are read. Reading them all would take an hour more."""


@dataclass(frozen=True, slots=True)
class Case:
    source: str
    example: Example
    weight: float
    """How many claims of its set it stands for."""
    record: Record | None
    """None where no report bears on the claim."""


def examples(data: Path, seed: int) -> Iterator[tuple[str, Example, float]]:
    yield from (("written", example(row), 1) for row in splits.written(Use.CLASSIFIER))
    for name in splits.EVERYDAY:
        rows = splits.everyday(data, name, Use.CLASSIFIER)
        share = len(rows) / len(splits.rows(data / f"everyday/{name}-dev.jsonl"))
        yield from (("everyday", example(row), 1 / share) for row in rows)
    unread = splits.multifc(data, Use.CLASSIFIER)
    sizes = Counter((row["set"], row["label"]) for row in unread + splits.multifc(data, Use.READER))
    for group, count in _DRAWN.items():
        rows = [row for row in unread if (row["set"], row["label"]) == group]
        random.Random(seed).shuffle(rows)
        # Snopes has six times PolitiFact's claims, and would drown it.
        weight = sizes[group] / count * (2 if group[0] == "politifact" else 1)
        yield from (("multifc", example(row), weight) for row in rows[:count])


def study(data: Path, models: Models, seed: int = 0) -> list[Case]:
    """The slow half: the reader reads every case. It resumes from the models' cache."""
    found = tqdm(list(examples(data, seed)), "cases", disable=None)
    return [Case(source, e, weight, recorded(e, models)) for source, e, weight in found]


def recorded(example: Example, models: Models) -> Record | None:
    text = hypothesis(example.claim.text)
    readings = read(text, example.reports, models)
    if not any(reading.bears for reading in readings):
        return None
    found = record(text, example.claim.date, claim_kind(text, models).changing, readings)
    return digested(text, found, models)
