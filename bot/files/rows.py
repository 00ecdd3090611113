"""JSON Lines, CSV and TSV, read one row at a time, as people and spreadsheets save them."""

import csv
import datetime as dt
import io
import json
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat, tee
from pathlib import Path
from typing import TextIO

from bot.files.dates import DateOrder, parse_time
from pipeline.limits import Refused
from pipeline.text.plain import unstacked

STDIN = Path("-")
MAX_ROW_CHARS = 5_000_000
HEADER_WITHIN = 30
_UNDECODED = re.compile("[\ud800-\udfff]")
_PIPED = "is a workbook or another packed file, which cannot be piped in. Give its file name"
_DOCUMENT = "is a document, not a table. Put its rows in a CSV or JSON Lines file"
_COMPRESSED = "is compressed. Unpack it, or pipe it in and name the file -"
NOT_UTF8 = 'has bytes that are not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'

Columns = Sequence[Collection[str]]
"""What a header must have: one name from each group."""


@dataclass(frozen=True, slots=True)
class Written:
    """A row as its file has it, to be handed back beside its answer."""

    names: Sequence[str] = ()
    cells: Sequence[str] = ()
    unread: str = ""
    """What stands under no column: extra cells, or a line that is no row."""


@dataclass(frozen=True, slots=True)
class Valueless:
    """A workbook's cell that holds an error, or a formula that was never worked out."""

    cause: str


@dataclass(frozen=True, slots=True)
class Row:
    """Cells by their lower-case names. A cell that cannot be read raises `Refused`."""

    line: int
    cells: Mapping[str, object]
    order: DateOrder | None = None
    fault: str | None = None
    """Why the line is no row at all. Reading goes on, so that the caller decides what it costs."""
    written: Written = Written()

    def refused(self, cause: str) -> Refused:
        return Refused(f"line {self.line}: {cause}.")

    def text(self, name: str) -> str | None:
        if self.fault:
            raise self.refused(self.fault)
        value = self.cells.get(name)
        if value is None:
            return None
        if isinstance(value, Valueless):
            raise self.refused(f'"{name}" holds {value.cause}')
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


@dataclass(frozen=True, slots=True)
class Header:
    written: Sequence[str]
    names: list[str]

    @classmethod
    def of(cls, path: Path, cells: Sequence[str], columns: Columns) -> "Header | None":
        """None where these cells do not name the needed columns."""
        names = [column_name(cell) for cell in cells]
        if not all(set(group) & set(names) for group in columns):
            return None
        if twice := [name for name, count in Counter(names).items() if name and count > 1]:
            raise Refused(f'{path} has two columns named "{twice[0][:40]}".')
        return cls(cells, names)

    def is_repeated(self, cells: Sequence[str]) -> bool:
        return [*filter(None, map(column_name, cells))] == [*filter(None, self.names)]

    def row(
        self,
        number: int,
        cells: Sequence[str],
        order: DateOrder | None,
        valueless: Mapping[int, Valueless] | None = None,
    ) -> Row:
        values = ((valueless or {}).get(place, cell) for place, cell in enumerate(cells))
        named = dict(zip(self.names, values, strict=False))
        return Row(number, named, order, written=Written(self.written, cells))


def no_header(path: Path, columns: Columns) -> Refused:
    needed = ", ".join("/".join(group) for group in columns)
    return Refused(f"{path} has no header row with the columns {needed}.")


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
            raise Refused(f"{path} {_PIPED}.")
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
            cells = _json_object(line)
        except Refused as error:
            yield Row(number, {}, fault=str(error), written=Written(unread=line.strip()))
        else:
            written = Written(list(cells), [_as_text(value) for value in cells.values()])
            yield Row(number, _named(cells), order, written=written)


def _as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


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
    lines, copy = tee(lines)
    # Strict, because a stray quote would otherwise swallow the rows after it in silence.
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        done, fault = reader.line_num, None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quote is out of place, or a cell is too long ({error})"
            fault = f'{cause}. Quote the whole cell, and write its own " as ""'
        number, raw = above + done + 1, "".join(islice(copy, reader.line_num - done))
        if fault:
            yield Row(number, {}, fault=fault, written=Written(header.written, (), raw.strip()))
        # The second is how a table that was copied from a chat ends.
        elif not "".join(cells).strip() or cells == ["```"]:
            continue
        elif any(cell.strip() for cell in cells[len(header.names) :]):
            cause = f"{len(cells)} cells under {len(header.names)} column names"
            fault = f"{cause}. Quote any cell that holds {delimiter!r}"
            extra = delimiter.join(cells[len(header.names) :])
            yield Row(number, {}, fault=fault, written=Written(header.written, cells, extra))
        elif not header.is_repeated(cells):
            yield header.row(number, cells, order)


def _header(path: Path, lines: Iterator[str], columns: Columns) -> tuple[int, Header, str]:
    """The line, names and delimiter of the header: the first line to name the needed columns."""
    for number, line in enumerate(islice(lines, HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            cells = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            if header := Header.of(path, next(cells, []), columns):
                # One column shows no delimiter, and its cells may hold bare commas.
                return number, header, delimiter if len(header.names) > 1 else "\t"
    raise no_header(path, columns)


def column_name(cell: str) -> str:
    return "_".join(cell.lower().replace("-", " ").split())


def _named(cells: Mapping[str, object]) -> dict[str, object]:
    return {column_name(name): value for name, value in cells.items()}
