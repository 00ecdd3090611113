"""The files that `claimcourt check` takes: batches of claims, and reports."""

import json
import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from bot.files.dates import DateOrder
from bot.files.documents import read_page
from bot.files.rows import Row, Written, mended, tidied
from bot.files.tables import read_table
from pipeline.limits import REPORTS, URL_CHARS, Refused, require_within
from pipeline.types import Claim, Report

log = logging.getLogger(__name__)
T = TypeVar("T")

_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx")


@dataclass(frozen=True, slots=True)
class BatchRow:
    """Other columns, such as `label` and `ruling`, are only in `written`, which is never judged."""

    id: str | int | None
    claim: Claim
    reports: tuple[Report, ...] = ()
    written: Written = field(default=Written(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class BadRow:
    id: str | int | None
    error: str
    written: Written = field(default=Written(), compare=False, repr=False)


def read_batch(path: Path, order: DateOrder | None = None) -> Iterator[BatchRow | BadRow]:
    for row in read_table(path, [["claim"]], order):
        row_id = None
        try:
            given = row.cells.get("id")
            row_id = given if isinstance(given, int) else row.text("id")
            claim = Claim(row.required("claim"), row.text("speaker"), row.date("date"))
            yield BatchRow(row_id, claim, _reports(row), row.written)
        except Refused as error:
            yield BadRow(row_id, str(error), row.written)


def read_reports(path: Path, order: DateOrder | None = None) -> list[Report]:
    """A table holds a report on each row. Any other file is one report."""
    if path.suffix.lower() not in _TABLES:
        return [_document(path)]
    reports: list[Report] = []
    fault = None
    for row in read_table(path, [["text"]], order):
        try:
            reports.append(_report(row, str(path)))
        except Refused as error:
            fault = fault or f"{path}: {error}"
            log.warning("%s is read without a report: %s", path, error)
        if len(reports) > REPORTS:
            raise Refused(f"{path} has more than {REPORTS} reports, the limit for one claim.")
    if not reports:
        raise Refused(fault or f"{path} has no rows.")
    return reports


def _document(path: Path) -> Report:
    page = read_page(path)
    if page.note:
        log.warning("%s: %s", path, page.note)
    return Report("\f".join(map(tidied, page.text.split("\f"))), title=path.name)


def _reports(row: Row) -> tuple[Report, ...]:
    listed = row.cells.get("reports") or []
    if isinstance(listed, str):
        # A spreadsheet's cell holds the JSON list, or the text of one report.
        try:
            is_list = listed.lstrip().startswith("[")
            listed = json.loads(listed, strict=False) if is_list else [listed]
        except (ValueError, RecursionError):
            raise row.refused('"reports" starts with [ but is not a JSON list') from None
    if not isinstance(listed, list):
        raise row.refused('"reports" must be a list of objects that have a "text"')
    require_within(len(listed), REPORTS, f"line {row.line}: the claim", "reports")
    rows = [row.within(each if isinstance(each, dict) else {"text": each}) for each in listed]
    # Where none has it, the key is misnamed, and an answer would pass for one from the reports.
    if rows and not any("text" in each.cells for each in rows):
        raise row.refused('a report has no "text"')
    reports = []
    for number, each in enumerate(rows, 1):
        try:
            reports.append(_report(each, f"Report {number}"))
        except Refused as error:
            log.warning("Report %d is left out: %s", number, error)
    return tuple(reports)


def _report(row: Row, name: str) -> Report:
    """What can be read of a report. Raises `Refused` where that is nothing."""
    cells = {key: mended(v) if isinstance(v, str) else v for key, v in row.cells.items()}
    if any(isinstance(v, str) and v != cells[key] for key, v in row.cells.items()):
        log.warning("%s has characters that are not UTF-8 text: line %d.", name, row.line)
    row = replace(row, cells=cells)

    def detail(read: Callable[[str], T | None], key: str) -> T | None:
        try:
            return read(key)
        except Refused as error:
            log.warning("%s is read without its %s: %s", name, key, error)
            return None

    text = row.text("text")
    url, title, date = detail(row.text, "url"), detail(row.text, "title"), detail(row.date, "date")
    # Search engines return results with a title and no snippet.
    if not (text or title):
        raise row.refused('"text" is missing or empty')
    return Report(text or "", url and url[:URL_CHARS], title, date)
