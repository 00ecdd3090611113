"""The files that `claimcourt check` takes: batches of claims, and reports."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bot.files.dates import DateOrder
from bot.files.rows import NOT_UTF8, Row, is_decoded, open_text, read_rows, tidied
from pipeline.limits import REPORT_CHARS, REPORTS, Refused, require_within
from pipeline.sources.page import Unreadable
from pipeline.types import Claim, Report

_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")


@dataclass(frozen=True, slots=True)
class BatchRow:
    """All that is kept of a batch row, so that `label` and `ruling` cannot reach the judge."""

    id: str | int | None
    claim: Claim
    reports: tuple[Report, ...] = ()


@dataclass(frozen=True, slots=True)
class BadRow:
    id: str | int | None
    error: str


def read_batch(path: Path, order: DateOrder | None = None) -> Iterator[BatchRow | BadRow]:
    for row in read_rows(path, [["claim"]], order):
        row_id = None
        try:
            given = row.cells.get("id")
            row_id = given if isinstance(given, int) else row.text("id")
            claim = Claim(row.required("claim"), row.text("speaker"), row.date("date"))
            yield BatchRow(row_id, claim, _reports(row))
        except Refused as error:
            yield BadRow(row_id, str(error))


def read_reports(path: Path, order: DateOrder | None = None) -> list[Report]:
    """A table holds a report on each row. Any other file is one report: a page, or plain text."""
    if path.suffix.lower() not in _TABLES:
        return [_document(path)]
    reports: list[Report] = []
    for row in read_rows(path, [["text"]], order):
        try:
            reports.append(_report(row, row.required("text")))
        except Refused as error:
            raise Refused(f"{path}: {error}") from None
        if len(reports) > REPORTS:
            raise Refused(f"{path} has more than {REPORTS} reports, the limit for one claim.")
    if not reports:
        raise Refused(f"{path} has no rows.")
    return reports


def _document(path: Path) -> Report:
    page = path.suffix.lower() in (".html", ".htm")
    with open_text(path) as file:
        text = file.read(REPORT_CHARS + 1)
    if len(text) > REPORT_CHARS:
        raise Refused(f"{path} is longer than {REPORT_CHARS:,} characters, the limit for reports.")
    if text.startswith(("%PDF", "PK\3\4", "{\\rtf")):
        raise Refused(f"{path} is a PDF or an office document. Save it as plain text or HTML.")
    if not is_decoded(text):
        raise Refused(f"{path} {NOT_UTF8}.")
    if page:
        from pipeline.sources.evidence import read_markup

        try:
            text = read_markup(text, "").text
        except Unreadable:
            text = ""
    if not text.strip():
        raise Refused(f"{path} has no text.")
    return Report(tidied(text), title=path.name)


def _reports(row: Row) -> tuple[Report, ...]:
    listed = row.cells.get("reports") or []
    if isinstance(listed, str):
        # A spreadsheet's cell holds the JSON list, or the text of one report.
        try:
            listed = json.loads(listed) if listed.lstrip().startswith("[") else [listed]
        except (ValueError, RecursionError):
            raise row.refused('"reports" starts with [ but is not a JSON list') from None
    if not isinstance(listed, list):
        raise row.refused('"reports" must be a list of objects that have a "text"')
    require_within(len(listed), REPORTS, f"line {row.line}: the claim", "reports")
    rows = [row.within(each if isinstance(each, dict) else {"text": each}) for each in listed]
    if any("text" not in each.cells for each in rows):
        raise row.refused('a report has no "text"')
    # Search engines return results with a title and no snippet.
    return tuple(
        _report(each, each.text("text") or "")
        for each in rows
        if each.text("text") or each.text("title")
    )


def _report(row: Row, text: str) -> Report:
    return Report(text, row.text("url"), row.text("title"), row.date("date"))
