"""A table in any form that is read: a sheet of an .xlsx workbook, or lines of text."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.files.dates import DateOrder
from bot.files.rows import (
    HEADER_WITHIN,
    Columns,
    Header,
    Row,
    Valueless,
    no_header,
    open_text,
    read_rows,
)
from pipeline.limits import DOCUMENT_BYTES, Refused
from pipeline.sources.documents.reading import is_packed, read_workbook
from pipeline.sources.documents.types import BadFile, Sheet, SheetRow

log = logging.getLogger(__name__)


def read_table(path: Path, columns: Columns, order: DateOrder | None = None) -> Iterator[Row]:
    """The rows that are not empty. Of a workbook, the first sheet with these columns is read."""
    if (sheets := _sheets(path)) is None:
        yield from read_rows(path, columns, order)
        return
    tables = [(sheet.name, found) for sheet in sheets if (found := _table(path, sheet, columns))]
    if not tables:
        raise no_header(path, columns)
    (name, (header, rows)), *others = tables
    if others:
        left = ", ".join(f'"{other}"' for other, _ in others)
        log.warning('%s: only the sheet "%s" is read, and not %s.', path, name, left)
    for row in rows:
        faults = {place: Valueless(cause) for place, cause in row.faults}
        if not header.is_repeated(row.cells):
            yield header.row(row.number, row.cells, order, faults)


def _sheets(path: Path) -> list[Sheet] | None:
    # What is looked at in a pipe is used up.
    if not path.is_file():
        return None
    with open_text(path) as file:
        if not is_packed(head := file.buffer.read(1024)):
            return None
        data = head + file.buffer.read(DOCUMENT_BYTES)
    try:
        return read_workbook(data)
    except BadFile as fault:
        raise Refused(f"Cannot read {path}: {fault}.") from None


def _table(path: Path, sheet: Sheet, columns: Columns) -> tuple[Header, Sequence[SheetRow]] | None:
    # A note to the right of the named columns is no mistake here, as it would be in a CSV.
    width = max((len(row.cells) for row in sheet.rows), default=0)
    for place, row in enumerate(sheet.rows[:HEADER_WITHIN]):
        if header := Header.of(path, row.cells + [""] * (width - len(row.cells)), columns):
            return header, sheet.rows[place + 1 :]
    return None
