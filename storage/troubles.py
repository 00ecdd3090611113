"""SQLite's errors, in words that tell the operator what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LOCKED = "is locked by another program. Close that program, and work resumes by itself."
_DAMAGED = "is damaged, or is not a database. Restore a backup."
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free space, and work resumes by itself.",
    sqlite3.SQLITE_IOERR: "cannot be written: the disk is full or failing. Free space or move it.",
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_READONLY: "is read-only. Check its owner and permissions.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its folder's permissions.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_CORRUPT_VTAB: "has a corrupt full-text index. `claimcourt doctor` rebuilds it.",
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class StorageError(Exception):
    """The database cannot be used just now. The message tells the operator why, and what to do."""


def primary_code(error: sqlite3.Error) -> int:
    """The low byte of an extended result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path, source: Path | None = None) -> Iterator[None]:
    """While `source` is being copied to `path`, any damage is the source's."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        exact = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0))
        if (trouble := exact or _TROUBLES.get(primary_code(error))) is None:
            raise
        culprit = source if source and trouble == _DAMAGED else path
        raise StorageError(f"The database {culprit} {trouble}") from error
