"""Labelled claims with their reports, from the public data sets' own layouts."""

import datetime as dt
import gzip
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.training.splits import Row, rows
from pipeline.types import Claim, Rating, Report, Verdict

_RATINGS = {rating.value: rating for rating in Rating} | {
    "pants-on-fire!": Rating.PANTS_FIRE,
    "barely-true": Rating.MOSTLY_FALSE,
    "mixture": Rating.HALF_TRUE,
    "half": Rating.HALF_TRUE,
    "correct-attribution": Rating.TRUE,
    "miscaptioned": Rating.FALSE,
    "misattributed": Rating.FALSE,
    "scam": Rating.FALSE,
    "supported": Rating.TRUE,
    "refuted": Rating.FALSE,
    "conflicting-evidence/cherrypicking": Rating.HALF_TRUE,
}
_ARCHIVE = re.compile(r"^https?://web\.archive\.org/web/\w+/")


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    claim: Claim
    reports: tuple[Report, ...]
    rating: Rating | None
    """None where the fact-checker found the claim unproven."""

    @property
    def verdict(self) -> Verdict:
        return self.rating.verdict if self.rating else Verdict.UNVERIFIED


def batch_rows(path: Path) -> list[Example]:
    """MultiFC and the RAWFC samples: batch rows with a `label` and perhaps a finer `ruling`."""
    return [example(row) for row in rows(path)]


def example(row: Row) -> Example:
    return Example(
        row.get("id", ""),
        Claim(row["claim"], row.get("speaker"), _date(row.get("date"))),
        tuple(
            Report(r["text"], r.get("url"), r.get("title"), _date(r.get("date")))
            for r in row["reports"]
        ),
        rating_of(row.get("ruling") or row.get("label", "")),
    )


def averitec(path: Path) -> list[Example]:
    """Each question with one answer is a report. `justification` is never read."""
    claims = json.loads(
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    )
    return [
        Example(
            f"averitec-{index}",
            Claim(row["claim"], row.get("speaker")),
            tuple(_answer(q["question"], a) for q in row["questions"] for a in q["answers"]),
            rating_of(row["label"]),
        )
        for index, row in enumerate(claims)
    ]


def official(path: Path) -> list[Example]:
    """One split of RAWFC (a folder of JSON files) or LIAR-RAW (one JSON list).

    `explain` and `is_evidence` come from the verdict, so they are never read.
    """
    records: Iterable[dict[str, Any]]
    if path.is_dir():
        records = (json.loads(file.read_bytes()) for file in sorted(path.glob("*.json")))
    else:
        records = json.loads(path.read_bytes())
    return [
        Example(
            str(record["event_id"]),
            Claim(record["claim"]),
            tuple(Report(_content(report), report.get("link")) for report in record["reports"]),
            rating_of(record["label"]),
        )
        for record in records
    ]


def _content(report: dict[str, Any]) -> str:
    return "\n".join(s["sent"] for s in report.get("tokenized", ())) or report.get("content", "")


def _answer(question: str, answer: dict[str, Any]) -> Report:
    text = f"{question.strip().rstrip('?')}? {answer['answer']}"
    if explanation := answer.get("boolean_explanation"):
        text += f", {explanation}"
    return Report(" ".join(text.split()), _ARCHIVE.sub("", answer.get("source_url") or "") or None)


def rating_of(label: str) -> Rating | None:
    return _RATINGS.get(label.lower().replace(" ", "-"))


def _date(text: str | None) -> dt.date | None:
    return dt.date.fromisoformat(text[:10]) if text else None
