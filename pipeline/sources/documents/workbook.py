"""An .xlsx's cells as the text that a CSV of it would hold, through openpyxl."""

import datetime as dt
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from openpyxl import load_workbook

from pipeline.sources.documents.types import Sheet, SheetRow

_EXACT = 10**15
"""A spreadsheet keeps fifteen digits, so a longer number has been rounded."""
_PADDED = re.compile(r"0{2,30}")
_UNCOMPUTED = "a formula with no saved value. Open the workbook in a spreadsheet and save it"


def parse(data: bytes) -> list[Sheet]:
    # openpyxl gives a cell's formula or its value, and it takes both to tell that one has none.
    values, formulas = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=computed, keep_links=False)
        for computed in (True, False)
    )
    return [
        Sheet(sheet.title, list(_rows(sheet, typed)))
        for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True)
        if sheet.sheet_state == "visible"
    ]


def _rows(values: Any, formulas: Any) -> Iterator[SheetRow]:
    for sheet in (values, formulas):
        # Some programs state a wrong size, at which reading would stop.
        sheet.reset_dimensions()
    for number, pair in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        if (row := _row(number, *pair)).cells:
            yield row


def _row(number: int, values: Sequence[Any], formulas: Sequence[Any]) -> SheetRow:
    cells, faults = [], []
    for place, (cell, typed) in enumerate(zip(values, formulas, strict=True)):
        cells.append(_text(cell))
        if cell.data_type == "e":
            faults.append((place, f"the error {cell.value}"))
        elif typed.data_type == "f" and cell.value is None and cell.data_type == "n":
            cells[-1] = str(getattr(typed.value, "text", typed.value))
            faults.append((place, _UNCOMPUTED))
    while cells and not cells[-1].strip():
        cells.pop()
    return SheetRow(number, cells, faults)


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case dt.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case int() | float() if abs(value) >= _EXACT:
            return f"{value:.14E}"
        case int() | float() if cell.number_format.endswith("%"):
            return f"{value * 100:.15g}%"
        case int() if _PADDED.fullmatch(cell.number_format):
            return str(value).zfill(len(cell.number_format))
        case float():
            return f"{value:.15g}"
    return str(value).replace("_x000D_", "")
