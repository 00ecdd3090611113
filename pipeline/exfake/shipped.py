"""What Claimcourt knows before anything is imported: a few rulings and official accounts."""

import csv
import datetime as dt
from functools import cache
from pathlib import Path

from pipeline.types import Account, FactCheck, Rating

_DATA = Path(__file__).parent / "data"


@cache
def shipped_rulings() -> tuple[FactCheck, ...]:
    """Well-known PolitiFact rulings. The statements are Claimcourt's paraphrases."""
    return tuple(
        FactCheck(
            url=row["url"],
            statement=row["paraphrase"],
            rating=Rating(row["ruling"]),
            ruling=row["ruling"],
            speaker=row["speaker"],
            published=dt.date.fromisoformat(row["published"]),
            paraphrased=True,
        )
        for row in _rows("rulings.csv")
    )


@cache
def shipped_accounts() -> tuple[Account, ...]:
    return tuple(
        Account(
            row["name"], platform, row[platform], tuple(filter(None, row["aliases"].split("|")))
        )
        for row in _rows("accounts.csv")
        for platform in ("x", "bluesky", "rss")
        if row[platform]
    )


def _rows(name: str) -> list[dict[str, str]]:
    with (_DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
