"""A PDF's text, page by page, through PDFium."""

import re
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from pipeline.sources.documents.pages import joined, require_short, without_running_heads
from pipeline.sources.documents.types import DAMAGED, LOCKED, BadFile, Document

_SCANNED = "it is a scan or a picture, with no text in it. Run text recognition (OCR) on it first"
_STAMP_CHARS = 40
"""Beside a picture, no more text than this is a scanner's stamp or a page number."""
_NAMED = 8
# PDFium joins a word that was split over two lines, and leaves this where the hyphen stood.
_SPLIT_WORD = re.compile("[\x02\ufffe]")
_KEPT_HYPHEN = re.compile("(?<=\\d)[\x02\ufffe]|[\x02\ufffe](?=[A-Z\\d])")


def parse(data: bytes) -> Document:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise BadFile(LOCKED if locked else DAMAGED) from None
    require_short(pages=len(document))
    pages: list[str] = []
    scanned = []
    for number, page in enumerate(document, 1):
        with closing(page):
            pages.append(text := _text(page))
            pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
            if len(text) <= _STAMP_CHARS and not text.endswith(".") and any(pictures):
                scanned.append(number)
        require_short(characters=sum(map(len, pages)))
    if not any(text for number, text in enumerate(pages, 1) if number not in scanned):
        raise BadFile(_SCANNED if scanned else "it has no text")
    return Document(joined(without_running_heads(pages)), _unread(scanned))


def _text(page: pdfium.PdfPage) -> str:
    text = page.get_textpage().get_text_bounded()
    return "\n".join(_SPLIT_WORD.sub("", _KEPT_HYPHEN.sub("-", text)).splitlines()).strip()


def _unread(pages: list[int]) -> str | None:
    if not pages:
        return None
    named = ", ".join(map(str, pages[:_NAMED])) + (" and more" if len(pages) > _NAMED else "")
    return f"Pages that are scans or pictures were not read: {named}."
