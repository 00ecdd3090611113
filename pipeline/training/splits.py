"""Which labelled claims tune the reader, which fit the classifier, and which are only measured."""

import json
import zlib
from enum import StrEnum
from pathlib import Path
from typing import Any

Row = dict[str, Any]
EXAMPLES = Path(__file__).parent / "examples"
EVERYDAY = ("fm2", "factcheck-bench", "climate-fever", "averitec-web")


class Use(StrEnum):
    READER = "reader"
    CLASSIFIER = "classifier"
    HELD_OUT = "held-out"


def rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def everyday(data: Path, name: str, use: Use) -> list[Row]:
    """Two fifths are held out. Claims about one page, or from one document, stay together."""
    # AVeriTeC's web evidence has no stance labels, so the reader could not learn from it.
    first = Use.CLASSIFIER if name == "averitec-web" else Use.READER
    shares = [first] * 3 + [Use.CLASSIFIER] * 3 + [Use.HELD_OUT] * 4
    found = rows(data / f"everyday/{name}-dev.jsonl")
    return [row for row in found if shares[_hashed(_group(name, row)) % len(shares)] is use]


def multifc(data: Path, use: Use) -> list[Row]:
    """The training claims whose snippets have stance labels go to the reader, and carry them."""
    split = "dev" if use is Use.HELD_OUT else "train"
    labels = {row["id"]: row["stances"] for row in rows(data / f"stance/multifc/{split}.jsonl")}
    found = []
    for name in ("snopes", "politifact"):
        for row in rows(data / f"multifc/{name}-{split}.jsonl"):
            for place, stance in labels.get(row["id"], {}).items():
                row["reports"][int(place)]["stance"] = stance
            if use is Use.HELD_OUT or (row["id"] in labels) == (use is Use.READER):
                found.append(row | {"set": name})
    return found


def written(use: Use) -> list[Row]:
    """The project's model-written cases, as batch rows. A quarter fit the classifier."""
    found: list[Row] = []
    for path in sorted(EXAMPLES.glob("cases-*.jsonl")):
        for number, case in enumerate(rows(path)):
            if use is (Use.READER if number % 4 else Use.CLASSIFIER):
                found += (_row(f"{path.stem}-{number}", case, claim) for claim in case["claims"])
    return found


def _row(name: str, case: Row, claim: Row) -> Row:
    reports = []
    for report, labelled in zip(case["reports"], claim["stances"], strict=True):
        stance, _, proof = labelled.partition(": ")
        reports.append(report | {"stance": stance, "proof": [proof]})
    described = {"id": name, "claim": claim["text"], "date": case["today"], "time": claim["time"]}
    return described | {"label": claim["verdict"], "reports": reports}


def _group(name: str, row: Row) -> str:
    if name == "fm2":
        return str(row["reports"][0]["title"])
    return str(row["id"].rsplit("-", 2)[0] if name == "factcheck-bench" else row["id"])


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode())
