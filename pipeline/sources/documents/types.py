"""What is read from a PDF, a Word document or a workbook."""

from dataclasses import dataclass
from enum import StrEnum


class Format(StrEnum):
    PDF = "pdf"
    WORD = "docx"
    WORKBOOK = "xlsx"


class BadFile(Exception):
    """The message completes "Cannot read that file: ...", and says what to do where it can."""


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """Where pages are known, a form feed ends each."""
    note: str | None = None
    """What could not be read, as a sentence."""
    by_paragraph: bool = False


@dataclass(frozen=True, slots=True)
class SheetRow:
    number: int
    cells: list[str]
    faults: list[tuple[int, str]]
    """The position of each cell that has no value to go by, and what it holds instead."""


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    rows: list[SheetRow]
    """Those that are not empty."""


DAMAGED = "it is damaged or incomplete. Save or download it again"
LOCKED = "it is encrypted. Save a copy without the password"


def too_large(what: str, limit: int) -> BadFile:
    return BadFile(f"{what} larger than the limit of {limit // 2**20:,} MiB")
