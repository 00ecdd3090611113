"""Real PDF, .docx and .xlsx files, made for a test."""

import io
import zipfile

import docx
from fpdf import FPDF
from openpyxl import Workbook
from PIL import Image

SCAN = object()


def pdf(*pages, head="", password=None):
    """Each page is its text, which is wrapped and numbered, or `SCAN`."""
    document = FPDF()
    document.set_font("Helvetica", size=11)
    if password is not None:
        document.set_encryption("owner", password)
    for number, text in enumerate(pages, 1):
        document.add_page()
        if text is SCAN:
            document.image(Image.new("L", (200, 280), 200), w=150)
            continue
        if head:
            document.text(10, 8, head)
        document.multi_cell(150, 6, text)
        document.text(90, 290, f"Page {number} of {len(pages)}")
    return bytes(document.output())


def word(*paragraphs):
    """A form feed is a typed page break. A paragraph that starts with < is its own XML."""
    document = docx.Document()
    for text in paragraphs:
        if text == "\f":
            document.add_page_break()
        elif text.startswith("<"):
            namespace = docx.oxml.ns.nsdecls("w")
            paragraph = document.add_paragraph()
            paragraph._p.extend(docx.oxml.parse_xml(f"<w:p {namespace}>{text}</w:p>"))
        else:
            document.add_paragraph(text)
    return _saved(document)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _saved(book)


def archive(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return saved.getvalue()


def _saved(file):
    saved = io.BytesIO()
    file.save(saved)
    return saved.getvalue()
