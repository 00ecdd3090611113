"""Trains two heads: whether a claim accuses someone, and whether that someone is private."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from pipeline.claims.accusations import FIGURE, FILE, features, masked
from pipeline.claims.capitals import capitalised
from pipeline.claims.cleaning import MEMBER
from pipeline.models import Models
from pipeline.text.plain import plain
from pipeline.training import splits, worthiness
from pipeline.training.clauses import tagger_of
from pipeline.training.figures import figures
from pipeline.training.splits import EXAMPLES, Use

_PRIVATE = ("member", "member", "name", "name", "name", "given", "private", "private")
_PUBLIC = ("figure", "office", "office", "title", "title", "organisation")
_PLACES = (" from Elmtown", " of Dunmore", ", 34,", " at the car wash", " from my street")
_DETAILS = (
    " in 2019, according to court records.", " last March, and it cost taxpayers $40,000.",
    " in Ohio in 2022, police said.", " at least 12 times between 2015 and 2021.",
    " after a row with the senator.", " during the 2020 election, a report found.",
)  # fmt: skip
_STRENGTH, _READ_STRENGTH = 4.0, 0.01
_PLAIN_FACTS = 120


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    accuses: bool | None
    private: bool | None
    """None where it is not known, and so teaches that head nothing."""
    pattern: str = ""


def train(data: Path, out: Path, models: Models) -> None:
    public = figures(data, tagger_of(models))
    save_file(fit(examples(data, public), public, models), out / FILE)


def examples(data: Path, public: set[int]) -> list[Example]:
    found = written() + rated(data, public)
    return found + recast(found)


def recast(found: list[Example]) -> list[Example]:
    """News about a private person, so that a newsy manner does not pass for a public subject."""
    people, draw, made = labelled("people.txt"), random.Random(0), []
    for row in found:
        if row.accuses and draw.random() < 0.25:
            text = row.text.rstrip(".") + draw.choice(_DETAILS)
            made.append(Example(text, None, row.private, row.pattern))
        elif not row.accuses and row.private is False and row.text.startswith(capitalised(FIGURE)):
            for kind in ("name", draw.choice(_PRIVATE)):
                text = capitalised(_someone(kind, people, draw) + row.text[len(FIGURE) :])
                made.append(Example(text, None, True, row.pattern))
    return made


def fit(found: list[Example], public: set[int], models: Models) -> dict[str, NDArray[Any]]:
    known = [row for row in found if row.private is not None]
    target = [bool(row.private) for row in known], [1.0] * len(known)
    private = worthiness.fit_heads([row.text for row in known], [target], models, _STRENGTH)
    rows = to_read(found)
    read = features([row.text for row in rows], models)
    scaler = StandardScaler().fit(read)
    head = LogisticRegression(C=_READ_STRENGTH, max_iter=500, class_weight="balanced")
    head.fit(scaler.transform(read), [row.accuses for row in rows])
    weights = head.coef_[0] / scaler.scale_
    return private | {
        "accuses": weights.astype(np.float32),
        "accuses.bias": (head.intercept_ - scaler.mean_ @ weights).astype(np.float32),
        "figures": np.array(sorted(public)),
    }


def to_read(found: list[Example]) -> list[Example]:
    """Two wordings of each pattern and a few plain facts, since the NLI model is slow."""
    wordings = defaultdict(list)
    for row in dict.fromkeys(found):
        if row.accuses is not None:
            wordings[row.pattern].append(row)
    draw = random.Random(0)
    varied = [row for rows in wordings.values() if rows[1:] for row in draw.sample(rows, 2)]
    single = [rows[0] for rows in wordings.values() if not rows[1:]]
    return varied + draw.sample(single, min(len(single), _PLAIN_FACTS))


def labelled(name: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for line in (EXAMPLES / name).read_text(encoding="utf-8").splitlines():
        label, text = line.split("\t")
        found[label].append(text)
    return found


def written() -> list[Example]:
    """Each pattern is said of people of every kind, so that who is named gives nothing away."""
    people, found = labelled("people.txt"), []
    for label, lines in labelled("accusations.txt").items():
        for line in lines:
            accuses, draw = label != "harmless", random.Random(line)
            if "{}" not in line:
                found += [Example(line, accuses, False, line)] * 3
                continue
            for kind in _PRIVATE + _PUBLIC:
                text = capitalised(line.format(_someone(kind, people, draw)))
                found.append(Example(text, accuses, kind in _PRIVATE if accuses else None, line))
    return found


def rated(data: Path, public: set[int]) -> list[Example]:
    """What fact-checkers chose to check is of public concern. Plain facts accuse nobody."""
    found = [(row["claim"], None) for row in splits.multifc(data, Use.READER)]
    facts = [(row.text, False) for row in worthiness.plain_facts(data)]
    return [
        Example(masked(plain(text), public.__contains__), accuses, False, text)
        for text, accuses in [*found, *facts]
    ]


def _someone(kind: str, people: dict[str, list[str]], draw: random.Random) -> str:
    given, family = draw.choice(people["given"]), draw.choice(people["family"])
    if kind == "name":
        return f"{given} {family}{draw.choice(_PLACES) if draw.random() < 0.2 else ''}"
    if kind == "title":
        return f"{draw.choice(people[kind])} {draw.choice([family, f'{given} {family}'])}"
    fixed = {"member": MEMBER, "figure": FIGURE, "given": given}
    return fixed.get(kind) or draw.choice(people[kind])
