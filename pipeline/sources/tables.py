"""A page's tables as lines of text in which each cell keeps its headers."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml.html import HtmlElement  # type: ignore[import-untyped]

from pipeline.limits import TEXT_CHARS

LINE_END = "␞"
"""Stands for a line break inside a paragraph, where extraction would turn one into a space."""
_COLUMNS = 30
_CELL_CHARS = 500
_BLOCKS = ("br", "p", "div", "li")


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    heads: bool


_BLANK = _Cell("", False)


def write_out_tables(tree: HtmlElement) -> None:
    """Put one paragraph in the place of each table of data, and undo tables used for layout.

    trafilatura's own rows leave spanned cells blank and take the caption for the header.
    """
    room = TEXT_CHARS
    for table in list(tree.iter("table")):
        for figure in table.iterancestors("figure"):
            figure.tag = "div"
        if _is_layout(table):
            for part in (table, *table.xpath("./tr|./tr/*|./*/tr|./*/tr/*")):
                part.tag = "div"
            continue
        text = "" if _is_menu(table) else LINE_END.join(_lines(table, room))
        room -= len(text)
        del table[:]
        table.tag, table.text = "p", f"{LINE_END}{text}{LINE_END}"


def _is_layout(table: HtmlElement) -> bool:
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return True
    if table.find(".//th") is not None:
        return False
    wide = sum(len(row) > 1 for row in table.iter("tr"))
    return wide < 2 or any(len(cell.text_content()) > _CELL_CHARS for cell in table.iter("td"))


def _is_menu(table: HtmlElement) -> bool:
    linked = sum(len(_words(link)) for link in table.iter("a"))
    return table.find(".//th") is None and linked > 0.8 * len(_words(table))


def _lines(table: HtmlElement, room: int) -> Iterator[str]:
    for block in table.iter(*_BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    if (caption := table.find("caption")) is not None:
        yield _words(caption)
    rows = list(_grid(table, room))
    # A first row of one cell that spans the table is its title.
    while rows and len(rows[0]) > 1 and all(cell is rows[0][0] for cell in rows[0]):
        yield rows.pop(0)[0].text
    if not rows:
        return
    width = max(map(len, rows))
    rows = [row + [_BLANK] * (width - len(row)) for row in rows]
    if width == 2 and not rows[0][1].heads:
        # Labels down the side, as in an infobox: there is no header row to give.
        yield from (f"- {a.text}: {b.text}" if a is not b else a.text for a, b in rows)
        return
    depth = next((n for n, row in enumerate(rows) if any(c.text and not c.heads for c in row)), 0)
    columns = zip(*rows[: depth or 1], strict=True)
    yield _row([" ".join(dict.fromkeys(c.text for c in column)).strip() for column in columns])
    yield _row(["---"] * width)
    yield from (_row([cell.text for cell in row]) for row in rows[depth or 1 :])


def _grid(table: HtmlElement, room: int) -> Iterator[list[_Cell]]:
    """The rows, with a cell repeated in each place that it spans."""
    hanging: dict[int, tuple[_Cell, int]] = {}
    for number, element in enumerate(table.iter("tr")):
        row = {column: cell for column, (cell, end) in hanging.items() if end > number}
        for source in list(element.iterchildren("td", "th"))[:_COLUMNS]:
            heads = source.tag == "th" or element.getparent().tag == "thead"
            cell = _Cell(_words(source)[:_CELL_CHARS].replace("|", "/"), heads)
            free = [column for column in range(_COLUMNS) if column not in row]
            for column in free[: _span(source, "colspan")]:
                row[column] = cell
                hanging[column] = cell, number + _span(source, "rowspan")
        room -= sum(len(cell.text) + 3 for cell in row.values())
        if room < 0:
            return
        if any(cell.text for cell in row.values()):
            yield [row.get(column, _BLANK) for column in range(max(row) + 1)]


def _span(cell: HtmlElement, direction: str) -> int:
    value = cell.get(direction, "").strip()[:4]
    return max(int(value), 1) if value.isdecimal() else 1


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _words(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())
