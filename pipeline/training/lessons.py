"""What the stance reader is tuned on: passages cut as the bot cuts them, with their labels."""

import gzip
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from pipeline.defense.excerpts import SHORT, Excerpt, excerpts
from pipeline.defense.parts import hypothesis
from pipeline.defense.readings import LONG
from pipeline.models import Models, Pair, Stance
from pipeline.text.plain import plain
from pipeline.training import splits
from pipeline.training.corpora import example
from pipeline.training.splits import Row, Use

_PAIR_SETS = {
    "emergent/train.jsonl": 600,
    "sufficient-facts/vitaminc.jsonl": 500,
    "sufficient-facts/fever.jsonl": 300,
    "check-covid/train.jsonl": 300,
    "fever-symmetric/dev.jsonl": 150,
}
"""How many pairs are drawn from each public set. All of them would take hours to read."""
_ARTICLES = 80
"""FNC-1 articles for each stance."""
_UNRELATED_SNIPPETS = 1
"""Of a claim's unrelated snippets, only the best ranked: those are the ones that mislead."""
_WICE = {"true": "supports", "half": "partly", "unproven": "unrelated"}


@dataclass(frozen=True, slots=True)
class Lesson:
    pair: Pair
    stance: Stance
    sound: bool | None
    proof: tuple[int, ...]
    """The pieces that a reader should be shown; empty where that is not labelled."""
    written: bool = False
    """It is one of the project's own examples."""


def lessons(data: Path, models: Models, seed: int = 0) -> Iterator[Lesson]:
    draw = random.Random(seed)
    yield from taught(splits.multifc(data, Use.READER), models, unrelated=_UNRELATED_SNIPPETS)
    for name in ("climate-fever", "factcheck-bench"):
        yield from taught(splits.everyday(data, name, Use.READER), models, unrelated=2)
    for name, stances in (("fm2", {"true": "supports", "false": "refutes"}), ("wice", _WICE)):
        rows = splits.everyday(data, name, Use.READER)
        for row in rows:
            row["reports"][0] |= {"stance": stances[row["label"]], "proof": row["gold"]}
        yield from taught(rows, models, LONG)
    for name, count in _PAIR_SETS.items():
        pairs = draw.sample(splits.rows(data / "stance" / name), count)
        yield from taught([{"claim": pair["claim"], "reports": [pair]} for pair in pairs], models)
    yield from taught(_articles(data / "stance/fnc-1", draw), models)
    yield from (replace(each, written=True) for each in taught(splits.written(Use.READER), models))


def revision(lessons: Sequence[Lesson], seed: int) -> list[Lesson]:
    """Twice each written trap, and enough of the rest that it is not forgotten."""
    draw = random.Random(seed)

    def times(lesson: Lesson) -> int:
        trap = lesson.stance in (Stance.RELAYS, Stance.PARTLY) or lesson.sound is False
        if lesson.written and trap and lesson.stance is not Stance.UNRELATED:
            return 2
        # Public lessons with a proof are FM2's and WiCE's, which are few.
        return draw.random() < (0.5 if lesson.written or lesson.proof else 0.13)

    return [lesson for lesson in lessons for _ in range(times(lesson))]


def taught(
    rows: Sequence[Row], models: Models, size: int = SHORT, unrelated: int | None = None
) -> Iterator[Lesson]:
    """A lesson for each report that has a `stance`, unless its `proof` was cut away."""
    for row in tqdm(rows, "passages", disable=None, leave=False):
        claim, reports = hypothesis(row["claim"]), example(row).reports
        labels = dict(zip(reports, row["reports"], strict=True))
        labelled = [report for report in reports if labels[report].get("stance")]
        passed = 0
        for found in excerpts(claim, labelled, models):
            excerpt, given = found.within(size), labels[found.report]
            stance = Stance[given["stance"].replace("reports", "relays").upper()]
            if stance is Stance.UNRELATED:
                passed += 1
                if unrelated is None or passed <= unrelated:
                    yield Lesson(excerpt.pair(claim), stance, given.get("sound"), ())
                continue
            proof = _pieces(excerpt, given.get("proof", ()))
            if proof or "proof" not in given or len(excerpt.kept) == len(excerpt.sentences):
                sound = given.get("sound", _agrees(stance, row.get("label")))
                yield Lesson(excerpt.pair(claim), stance, sound, proof)


def _agrees(stance: Stance, label: str | None) -> bool | None:
    """Whether a passage that takes a side turned out to be right."""
    if stance not in (Stance.SUPPORTS, Stance.REFUTES) or label not in ("true", "false"):
        return None
    return (stance is Stance.SUPPORTS) == (label == "true")


def _pieces(excerpt: Excerpt, quotes: Sequence[str]) -> tuple[int, ...]:
    """Where the quotes are. A table's row is found by its cells."""
    pieces = [excerpt.title, *(excerpt.sentences[index].text for index in excerpt.kept)]
    found = set()
    for quote in quotes:
        cells = [plain(cell).strip("-*. ")[:60] for cell in quote.replace("\t", "|").split("|")]
        holding = [n for n, piece in enumerate(pieces) if all(cell in piece for cell in cells)]
        found |= set(holding[-1:])
    return tuple(sorted(found))


def _articles(folder: Path, draw: random.Random) -> list[Row]:
    def read(name: str) -> list[Row]:
        return [
            json.loads(line) for line in gzip.decompress((folder / name).read_bytes()).splitlines()
        ]

    bodies = {body["body_id"]: body["text"] for body in read("bodies.jsonl.gz")}
    pairs = read("test.jsonl.gz")
    return [
        {"claim": pair["claim"], "reports": [{"text": bodies[pair["body_id"]], "stance": stance}]}
        for stance in ("supports", "refutes", "reports")
        for pair in draw.sample([pair for pair in pairs if pair["stance"] == stance], _ARTICLES)
    ]
