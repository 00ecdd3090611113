"""Text for a CSV that a spreadsheet will open."""

import re

from pipeline.text.printing import printable
from pipeline.types import Line

BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads UTF-8 as the system's old code page."""
# Where the list separator is a semicolon, a spreadsheet starts a new cell at each one, and a new
# row at each line.
_PARTS = re.compile(r"(?<=[;\r\n])")
_NUMBER = re.compile(r"[+-]?\d[\d.,]{0,30}%?")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_CELL_CHARS = 32_000
"""A spreadsheet spills a longer cell into the next row."""


def cell(value: object) -> object:
    """Text on one line that fits a cell and is no formula. Any other value stays as it is."""
    return disarmed(printable(value)[:_CELL_CHARS]) if isinstance(value, str) else value


def disarmed(text: str) -> str:
    """What a spreadsheet would run as a formula gets the apostrophe that makes it text."""
    if _NUMBER.fullmatch(text):
        return text
    parts = _PARTS.split(_CONTROL.sub("", text))
    return "".join(f"'{part}" if _is_formula(part) else part for part in parts)


def _is_formula(part: str) -> bool:
    return part.replace('"', "").lstrip().startswith(_FORMULA_SIGNS)


def cited(line: Line) -> str:
    page = f", p. {line.page}" if line.page else ""
    return f"{line.text} [{line.url or line.source}{page}]"
