"""Fact-checks, and the claims that are known to repeat them, from the public data sets."""

import csv
import datetime as dt
import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.types import FactCheck, Rating

Search = Callable[
    [Sequence[FactCheck], Sequence[tuple[str, dt.date | None]]], list[tuple[FactCheck, ...]]
]
"""Indexes some checks as the bot does, and retrieves candidates for each (text, as-of date)."""


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    answers: frozenset[str]
    """The URLs of the checks that the data set's annotators matched it to."""


def politifact(data: Path) -> dict[str, FactCheck]:
    """PolitiFact's rulings, by their CheckThat! id where they have one and else by URL."""
    with (data / "politifact/factchecks.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    ratings = {rating.value: rating for rating in Rating}
    return {
        row.get("clef_id") or row["url"]: FactCheck(
            row["url"],
            row["statement"],
            ratings.get(row["ruling"]),
            row["ruling"],
            row["speaker"],
            row["stated"] and dt.date.fromisoformat(row["stated"]),
            dt.date.fromisoformat(row["published"]),
            row["title"],
        )
        for row in rows
    }


def snopes(data: Path) -> dict[str, FactCheck]:
    """CheckThat! 2020's claims by id. They come unrated; all are given False, so that any match
    that could lend a ruling does."""
    return {
        id_: FactCheck(f"checkthat:{id_}", claim, Rating.FALSE, "false", title=title)
        for id_, claim, title in _rows(data / "checkthat/2020/verified_claims.docs.tsv")[1:]
    }


def tweets(data: Path, split: str) -> list[Query]:
    """CheckThat! 2020's tweets, as posted."""
    folder = data / "checkthat/2020" / split
    answers = _answers(folder / "tweet-vclaim-pairs.qrels")
    return [
        Query(text, frozenset(f"checkthat:{answer}" for answer in answers[id_]))
        for id_, text in _rows(folder / "tweets.queries.tsv")[1:]
    ]


def later_tweets(data: Path) -> tuple[list[Query], list[FactCheck]]:
    """CheckThat! 2022's tweets, and its claims, which are given False as `snopes` gives it."""
    folder = data / "checkthat/2022"
    with gzip.open(folder / "vclaims.jsonl.gz", "rt", encoding="utf-8") as lines:
        checks = [
            FactCheck(row["vclaim_id"], row["vclaim"], Rating.FALSE, "false", title=row["title"])
            for row in map(json.loads, lines)
        ]
    with (folder / "dev-test.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [Query(row["text"], frozenset(row["vclaim_ids"])) for row in rows], checks


def cross_language(data: Path) -> list[tuple[str, str, FactCheck]]:
    """SemEval-2025's posts, each after the kind of pair and before its check, given False."""
    with (data / "checkthat/cross-language/pairs.jsonl").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]

    def kind(post: str, check: str) -> str:
        if post != check:
            return "In two languages"
        return "Both in English" if post == "eng" else "Both in another language"

    return [
        (
            kind(*row["pair_lang"].split("-")),
            row["post"],
            FactCheck(row["url"], row["claim"], Rating.FALSE, "false", title=row["title"]),
        )
        for row in rows
    ]


def debates(data: Path, split: str, checks: dict[str, FactCheck]) -> list[Query]:
    """CheckThat! 2021's debate lines. `split` is `Train` or `Dev`."""
    folder = data / "checkthat/2021-debates"
    lines = {row[0]: row[1] for row in _rows(folder / "CT2022-Task2B-EN-Train-Dev_Queries.tsv")}
    return [
        Query(lines[id_], frozenset(checks[answer].url for answer in answers if answer in checks))
        for id_, answers in _answers(folder / f"CT2022-Task2B-EN-{split}_QRELs.tsv").items()
        if not checks.keys().isdisjoint(answers)
    ]


def _answers(path: Path) -> dict[str, list[str]]:
    answers = defaultdict(list)
    for query, _, answer, _ in _rows(path):
        answers[query].append(answer)
    return answers


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))
