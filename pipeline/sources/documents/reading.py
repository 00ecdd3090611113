"""A file handed to its parser, in a process of its own that can be stopped and can crash alone.

These calls wait for that process, so a running bot makes them from a thread.
"""

import io
import json
import os
import subprocess
import sys
import zipfile
from typing import Any

from pipeline.limits import DOCUMENT_BYTES, DOCUMENT_SECONDS, UNPACKED_BYTES
from pipeline.sources.documents.types import (
    DAMAGED,
    LOCKED,
    BadFile,
    Document,
    Format,
    Sheet,
    SheetRow,
    too_large,
)

MEDIA_TYPES = (
    "application/pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "application/octet-stream",
)
"""What servers call a PDF or a .docx. The bytes decide."""
_PDF, _ZIP, _OLD_OFFICE = b"%PDF-", b"PK\3\4", b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_FOLDERS = {"word/": Format.WORD, "xl/": Format.WORKBOOK}


def is_packed(head: bytes) -> bool:
    """Whether a file that begins so is a PDF or an office file, of whatever kind or state."""
    return head[:1024].lstrip(b"\xef\xbb\xbf\r\n\t ").startswith((_PDF, _ZIP, _OLD_OFFICE))


def read_document(data: bytes, seconds: float = DOCUMENT_SECONDS) -> Document:
    """A PDF or a .docx. Raises `BadFile`, as `read_workbook` does."""
    if (form := _format(data)) is Format.WORKBOOK:
        raise BadFile("it is a workbook, not a document")
    return Document(**_parsed(form, data, seconds))


def read_workbook(data: bytes, seconds: float = DOCUMENT_SECONDS) -> list[Sheet]:
    """The visible sheets of an .xlsx."""
    if (form := _format(data)) is not Format.WORKBOOK:
        raise BadFile("it is a document, not a table. Put its rows in a CSV or .xlsx file")
    return [
        Sheet(sheet["name"], [SheetRow(**row) for row in sheet["rows"]])
        for sheet in _parsed(form, data, seconds)
    ]


def _format(data: bytes) -> Format:
    if len(data) > DOCUMENT_BYTES:
        raise too_large("it is", DOCUMENT_BYTES)
    if data.startswith(_OLD_OFFICE):
        old = "it is in Office's old format. Save it as .docx or .xlsx"
        raise BadFile(LOCKED if _ENCRYPTED in data else old)
    if not data.startswith(_ZIP):
        return Format.PDF
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise BadFile(DAMAGED) from None
    # `zipfile` unpacks no more of a member than its stated size.
    if sum(member.file_size for member in members) > UNPACKED_BYTES:
        raise too_large("unpacked, it is", UNPACKED_BYTES)
    for folder, form in _FOLDERS.items():
        if any(member.filename.startswith(folder) for member in members):
            return form
    raise BadFile("it is compressed, but is no .docx or .xlsx. Unpack it, or save it as one")


def _parsed(form: Format, data: bytes, seconds: float) -> Any:
    # -P keeps the working folder's files from being imported.
    command = [sys.executable, "-P", "-m", "pipeline.sources.documents", form]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CLAIMCOURT_")}
    # openpyxl imports NumPy, whose threads would each reserve some of the memory allowed.
    environment["OPENBLAS_NUM_THREADS"] = "1"
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=seconds, env=environment
        )
    except subprocess.TimeoutExpired:
        raise BadFile(f"it took longer to read than the limit of {seconds:g} seconds") from None
    if done.returncode < 0:
        raise BadFile("it is damaged, or needs more memory than a file is allowed")
    if done.returncode:
        raise RuntimeError(f"The {form} parser failed: {done.stderr.decode()[-500:]}")
    answer = json.loads(done.stdout)
    if "fault" in answer:
        raise BadFile(answer["fault"])
    return answer["read"]
