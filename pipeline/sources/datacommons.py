"""ClaimReview in bulk, as Data Commons' feed has it, read in bounded memory."""

import codecs
import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path
from typing import Any, cast

import ijson

from pipeline.sources.claimreview import field, reviews_in, ruling_in
from pipeline.sources.fields import day_in, is_web
from pipeline.sources.politifact import day_of_link
from pipeline.sources.service import SourceError
from pipeline.types import FactCheck

NAME = "Data Commons"
CREDIT = "Data Commons' ClaimReview feed (datacommons.org/factcheck, CC BY)"
HEAD_BYTES = 2**16
"""How much of a file's opening tells its form."""
_OURS = re.compile(rb'"(?:dataFeedElement|claimReviewed|ClaimReview)"')
_ROW = re.compile(rb'"statement"\s*:')
_LIST = re.compile(rb'"(dataFeedElement|@graph)"\s*:\s*\[')
_DEEPEST = 64
_LABEL_CHARS = 2_000
_EXPLANATION_CHARS = 5_000
_PROMPT_DAYS = 31


class Malformed(SourceError):
    pass


@dataclass(frozen=True, slots=True)
class Record:
    check: FactCheck
    edited: str
    """When its markup last changed, as ISO text. Of two copies, the later counts."""


def open_feed(path: Path) -> BufferedReader:
    """With a buffer that holds the whole of its opening."""
    return cast(BufferedReader, path.open("rb", HEAD_BYTES))


def is_claim_reviews(head: bytes) -> bool:
    """Whether a file opens as ClaimReview does, and not as rows with such a column."""
    return _opening(head) in (b"[", b"{") and not _ROW.search(head) and bool(_OURS.search(head))


def records(file: BufferedReader, today: dt.date) -> Iterator[Record | None]:
    """From a DataFeed, a list, a graph or JSON Lines. None for an entry that rates no statement."""
    head = file.peek(HEAD_BYTES)
    if head.startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    listed = _LIST.search(head)
    path = "item" if _opening(head) == b"[" else f"{listed[1].decode()}.item" if listed else ""
    events = _shallow(ijson.basic_parse(file, multiple_values=True))
    read = 0
    try:
        for entry in ijson.items(ijson.parse(events), path):
            read += 1
            yield from [_record(review, entry, today) for review in reviews_in(entry)] or [None]
    except (ijson.JSONError, ValueError, ArithmeticError):
        where = f", after entry {read:,}" if read else ""
        raise Malformed(f"it is cut short, or is not valid JSON in UTF-8{where}") from None


def _opening(head: bytes) -> bytes:
    return head.removeprefix(codecs.BOM_UTF8).lstrip()[:1]


def _shallow(events: Iterator[tuple[str, object]]) -> Iterator[tuple[str, object]]:
    """ijson's memory grows with the square of the depth."""
    depth, steps = 0, {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
    for event in events:
        depth += steps.get(event[0], 0)
        if depth > _DEEPEST:
            raise Malformed(f"it is nested more than {_DEEPEST} deep")
        yield event


def _record(review: dict[str, Any], entry: object, today: dt.date) -> Record | None:
    # Not `field`, which would take "&section" in an address for HTML's "§ion".
    url = str(review.get("url")).strip()
    if not (is_web(url) and (check := ruling_in(review, url))):
        return None
    if len(check.label or check.ruling) > _LABEL_CHARS:
        return None
    # Some publishers give no date. Markup made soon after the claim was made with the article.
    created = day_in(field(entry, "dateCreated"))
    prompt = created and check.stated and 0 <= (created - check.stated).days <= _PROMPT_DAYS
    days = (check.published, day_of_link(url), created if prompt else None)
    published = next((day for day in days if day and (day - today).days <= 1), None)
    explanation = field(review, "reviewRating", "ratingExplanation")[:_EXPLANATION_CHARS]
    edited = field(entry, "dateModified") or field(entry, "dateCreated") or str(published or "")
    return Record(replace(check, published=published, text=explanation or None), edited)
