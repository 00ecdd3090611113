"""A file of prose, of any kind that is read: plain text, HTML, PDF or .docx."""

from pathlib import Path

from bot.files.rows import NOT_UTF8, is_decoded, open_text, tidied
from pipeline.limits import DOCUMENT_BYTES, PAGE_BYTES, REPORT_CHARS, Refused
from pipeline.sources.documents.reading import is_packed, read_document
from pipeline.sources.documents.types import BadFile
from pipeline.sources.page import Kind, Page, Unreadable


def read_page(path: Path) -> Page:
    """Where the file has pages, a form feed ends each. Raises `Refused`."""
    with open_text(path) as file:
        return page_in(file.buffer.read(DOCUMENT_BYTES + 1), path)


def page_in(data: bytes, path: Path) -> Page:
    """The same, for the bytes of a file with that name."""
    if is_packed(data):
        page = _document(path, data)
    elif data.startswith(b"{\\rtf"):
        raise Refused(f"{path} is rich text. Save it as .docx or plain text.")
    elif path.suffix.lower() in (".html", ".htm"):
        page = _markup(data)
    else:
        page = Page(Kind.DOCUMENT, _plain_text(path, data))
    if not tidied(page.text):
        raise Refused(f"{path} has no text.")
    return page


def _document(path: Path, data: bytes) -> Page:
    try:
        document = read_document(data)
    except BadFile as fault:
        raise Refused(f"Cannot read {path}: {fault}.") from None
    return Page(
        Kind.DOCUMENT, document.text, note=document.note, by_paragraph=document.by_paragraph
    )


def _plain_text(path: Path, data: bytes) -> str:
    text = data.decode("utf-8-sig", "surrogateescape")
    if len(text) > REPORT_CHARS:
        raise Refused(f"{path} is longer than {REPORT_CHARS:,} characters, the limit for a file.")
    if not is_decoded(text):
        raise Refused(f"{path} {NOT_UTF8}.")
    return text


def _markup(data: bytes) -> Page:
    """Read as a search result is: in the encoding that it declares, and cut where it is long."""
    from pipeline.sources.charsets import decoded, opening
    from pipeline.sources.evidence import read_markup

    try:
        return read_markup(decoded(opening(data, PAGE_BYTES)), "")
    except Unreadable:
        return Page(Kind.ARTICLE, "")
