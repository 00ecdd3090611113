"""JSON Lines, CSV and TSV, read one row at a time, as people and spreadsheets save them."""

import csv
import datetime as dt
import io
import json
import re
import sys
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TextIO

from bot.files.dates import DateOrder, parse_time
from pipeline.limits import Refused
from pipeline.text.plain import unstacked

STDIN = Path("-")
MAX_ROW_CHARS = 5_000_000
_HEADER_WITHIN = 30
_UNDECODED = re.compile("[\ud800-\udfff]")
_WORKBOOK = 'is a workbook. Save its sheet as "CSV UTF-8"'
_DOCUMENT = "is a document, not a table. Put its rows in a CSV or JSON Lines file"
_COMPRESSED = "is compressed. Unpack it, or pipe it in and name the file -"
# Office files of all kinds begin alike, so only the name tells them apart.
_PACKED = dict.fromkeys((".docx", ".doc", ".odt", ".pages", ".pptx", ".ppt", ".odp"), _DOCUMENT)
_PACKED[".zip"] = _COMPRESSED
NOT_UTF8 = 'has bytes that are not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'

Columns = Sequence[Collection[str]]
"""What a header must have: one name from each group."""


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by their lower-case names. A cell that cannot be read raises `Refused`."""

    line: int
    cells: Mapping[str, object]
    order: DateOrder | None = None
    fault: str | None = None
    """Why the line is no row at all. Reading goes on, so that the caller decides what it costs."""

    def refused(self, cause: str) -> Refused:
        return Refused(f"line {self.line}: {cause}.")

    def text(self, name: str) -> str | None:
        if self.fault:
            raise self.refused(self.fault)
        value = self.cells.get(name)
        if value is None:
            return None
        if isinstance(value, dict | list):
            raise self.refused(f'"{name}" must be text')
        if _UNDECODED.search(str(value)):
            raise self.refused(f'"{name}" {NOT_UTF8}')
        return tidied(str(value)) or None

    def required(self, name: str) -> str:
        if (text := self.text(name)) is None:
            raise self.refused(f'"{name}" is missing or empty')
        return text

    def time(self, name: str) -> dt.datetime | None:
        text = self.text(name)
        try:
            return parse_time(text, self.order) if text else None
        except ValueError as error:
            raise self.refused(f'{name} "{(text or "")[:40]}" {error}') from None

    def date(self, name: str) -> dt.date | None:
        time = self.time(name)
        return time.date() if time else None

    def within(self, cells: Mapping[str, object]) -> "Row":
        """An object nested in this row."""
        return Row(self.line, _named(cells), self.order)


def is_decoded(text: str) -> bool:
    """False for a file in UTF-16 too, where NULs are many. Scraped text may hold a stray one."""
    return not _UNDECODED.search(text) and not _is_wide(text)


def mended(text: str) -> str:
    """With the replacement mark for each byte, or half of a character, that cannot be read."""
    return _UNDECODED.sub("\ufffd", text)


def _is_wide(text: str) -> bool:
    return text.startswith(("\udcff\udcfe", "\udcfe\udcff")) or text.count("\0") > len(text) / 4


def tidied(text: str) -> str:
    """Without the differences that saving or pasting makes, and that nobody can see."""
    text = unstacked(text.replace("\0", ""))
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\xa0", " ").strip()


def open_text(path: Path) -> TextIO:
    """Bytes that are not UTF-8 come through marked, so that the error can name their line."""
    try:
        source = sys.stdin.buffer if path == STDIN else path.open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    return io.TextIOWrapper(source, "utf-8-sig", errors="surrogateescape", newline="")


def read_rows(path: Path, columns: Columns, order: DateOrder | None = None) -> Iterator[Row]:
    """The rows that are not empty. A file that is no table at all raises `Refused`."""
    with open_text(path) as file:
        lines = _lines(file)
        blank, first = next(((n, line) for n, line in enumerate(lines) if line.strip()), (0, ""))
        lines, first = chain(repeat("\n", blank), [first], lines), first.lstrip()
        if first.startswith(("PK\3\4", "\udcd0\udccf")):
            raise Refused(f"{path} {_PACKED.get(path.suffix.lower(), _WORKBOOK)}.")
        if first.startswith(("%PDF", "{\\rtf")):
            raise Refused(f"{path} {_DOCUMENT}.")
        # gzip's first byte counts as white space.
        if first.startswith("\udc8b\x08"):
            raise Refused(f"{path} {_COMPRESSED}.")
        if _is_wide(first):
            raise Refused(f"{path} {NOT_UTF8}.")
        if re.match(r"\[\s*(\{|\]|$)|\{\s*$", first):
            raise Refused(f"{path} is one JSON document. Save it with one object on each line.")
        if not first:
            return
        if first.startswith("{") or path.suffix.lower() in (".jsonl", ".ndjson"):
            yield from _json_rows(lines, order)
        else:
            yield from _table_rows(path, lines, columns, order)


def _lines(file: TextIO) -> Iterator[str]:
    """Lines, each cut just past the limit so that memory stays bounded."""
    while line := file.readline(MAX_ROW_CHARS + 1):
        rest = line
        while len(rest) > MAX_ROW_CHARS and not rest.endswith(("\n", "\r")):
            rest = file.readline(MAX_ROW_CHARS + 1)
        # Files that were joined with `cat` have byte-order marks inside.
        yield line.removeprefix("\ufeff")


def _json_rows(lines: Iterator[str], order: DateOrder | None) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            yield Row(number, _named(_json_object(line)), order)
        except Refused as error:
            yield Row(number, {}, fault=str(error))


def _json_object(line: str) -> dict[str, object]:
    if len(line) > MAX_ROW_CHARS:
        raise Refused(f"longer than {MAX_ROW_CHARS:,} characters")
    try:
        cells = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise Refused(f"not valid JSON ({error.msg}: column {error.colno})") from None
    except (ValueError, RecursionError):
        raise Refused("not valid JSON (a number or a nesting is too large)") from None
    if not isinstance(cells, dict):
        raise Refused("not a JSON object")
    return cells


def _table_rows(
    path: Path, lines: Iterator[str], columns: Columns, order: DateOrder | None
) -> Iterator[Row]:
    csv.field_size_limit(MAX_ROW_CHARS // 2)
    above, header, delimiter = _header(path, lines, columns)
    # Strict, because a stray quote would otherwise swallow the rows after it in silence.
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number = above + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quote is out of place, or a cell is too long ({error})"
            yield Row(number, {}, fault=f'{cause}. Quote the whole cell, and write its own " as ""')
            continue
        # The second is how a table that was copied from a chat ends.
        if not "".join(cells).strip() or cells == ["```"]:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = f"{len(cells)} cells under {len(header)} column names"
            yield Row(number, {}, fault=f"{cause}. Quote any cell that holds {delimiter!r}")
        elif list(map(_name, cells)) != header:
            yield Row(number, dict(zip(header, cells, strict=False)), order)


def _header(path: Path, lines: Iterator[str], columns: Columns) -> tuple[int, list[str], str]:
    """The line, names and delimiter of the header: the first line to name the needed columns."""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            names = [_name(cell) for cell in next(cells, [])]
            if all(set(group) & set(names) for group in columns):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise Refused(f'{path} has two columns named "{twice[0][:40]}".')
                # One column shows no delimiter, and its cells may hold bare commas.
                return number, names, delimiter if len(names) > 1 else "\t"
    needed = ", ".join("/".join(group) for group in columns)
    raise Refused(f"{path} has no header row with the columns {needed}.")


def _name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _named(cells: Mapping[str, object]) -> dict[str, object]:
    return {_name(name): value for name, value in cells.items()}
