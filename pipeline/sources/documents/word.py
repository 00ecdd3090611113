"""A .docx's text, with its tracked changes accepted, through python-docx.

The format has no pages. Word notes where they broke when it last saved the file; other programs
note only the breaks that were typed, which give pages only where none of those can have overflowed.
"""

import io
import re
from collections.abc import Iterator

import docx
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement as Element

from pipeline.sources.documents.pages import joined, require_short
from pipeline.sources.documents.types import BadFile, Document

_TYPED, _LAID_OUT = "\f", "\v"
_BREAK = re.compile(r"\f\s{0,20}?\v|[\f\v]")
"""Word notes a typed break again, at the top of the page that it opens."""
_LINE_CHARS, _PAGE_LINES = 80, 30
_SIGNS = {
    qn("w:tab"): " ",
    qn("w:cr"): "\n",
    qn("w:noBreakHyphen"): "-",
    qn("w:lastRenderedPageBreak"): _LAID_OUT,
}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSHOWN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK}


def parse(data: bytes) -> Document:
    body = docx.Document(io.BytesIO(data)).element.body
    text = _text(body)
    pictured = bool(body.xpath(".//w:drawing | .//w:pict"))
    if not text.strip():
        scan = "it has only pictures. Run text recognition (OCR) on them first"
        raise BadFile(scan if pictured else "it has no text")
    pages = _BREAK.split(text)
    require_short(len(pages), len(text))
    sectioned = bool(body.xpath(".//w:pPr/w:sectPr | .//w:pageBreakBefore"))
    if _LAID_OUT in text or (not (pictured or sectioned) and all(map(_fits, pages))):
        return Document(joined(pages), by_paragraph=True)
    return Document(_BREAK.sub("", text).strip(), by_paragraph=True)


def _text(element: Element) -> str:
    """From the elements, because a paragraph's own `text` leaves out what was inserted."""
    return "".join(piece for child in element for piece in _pieces(child))


def _pieces(element: Element) -> Iterator[str]:
    if element.tag == qn("w:t"):
        yield element.text or ""
    elif element.tag == qn("w:br"):
        yield _TYPED if element.get(qn("w:type")) == "page" else "\n"
    elif element.tag == qn("w:p"):
        yield _text(element) + "\n"
    elif element.tag == qn("w:tr"):
        cells = [_text(cell) for cell in element.iterchildren(qn("w:tc"))]
        # Each cell of a row notes the same break.
        breaks = max((cell.count(_LAID_OUT) for cell in cells), default=0)
        atop = int(any(cell.startswith(_LAID_OUT) for cell in cells))
        row = " | ".join(" ".join(cell.split()) for cell in cells)
        yield f"{_LAID_OUT * atop}| {row} |\n{_LAID_OUT * (breaks - atop)}"
    elif element.tag in _SIGNS:
        yield _SIGNS[element.tag]
    elif element.tag not in _UNSHOWN:
        yield _text(element)


def _fits(page: str) -> bool:
    return sum(len(line) // _LINE_CHARS + 1 for line in page.splitlines()) <= _PAGE_LINES
