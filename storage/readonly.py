"""Reading a database that cannot be written, by way of a copy.

SQLite must write in order to recover its log, to migrate, and to check a full-text index.
"""

import asyncio
import os
import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.troubles import explained


def is_read_only(path: Path) -> bool:
    parts = (path.parent, path, _beside(path, "-wal"), _beside(path, "-shm"))
    return path.exists() and any(part.exists() and not os.access(part, os.W_OK) for part in parts)


@asynccontextmanager
async def writable_copy(path: Path, scratch: Path | None = None) -> AsyncIterator[Path]:
    """It is in a private folder, under `scratch` or the system's temporary one."""
    with TemporaryDirectory(prefix=".claimcourt-", dir=scratch) as folder:
        copy = Path(folder, path.name)
        await asyncio.to_thread(_copy, path, copy)
        yield copy


def _copy(path: Path, copy: Path) -> None:
    log = _beside(path, "-wal")
    # Another user's bot may be writing, and then only SQLite can take a consistent copy.
    if log.exists() and _beside(path, "-shm").exists():
        with (
            explained(path),
            closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
        return
    shutil.copyfile(path, copy)
    if log.exists():
        shutil.copyfile(log, _beside(copy, "-wal"))


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
