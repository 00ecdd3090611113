"""Finding damage in a database file, and rebuilding its full-text indexes, which loses nothing."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from storage.troubles import explained, primary_code

_INDEXES = ("factcheck_words", "official_posts_text")
# FTS5 will not open an index whose own records are unreadable, even to rebuild or drop it. These
# are the records of an empty one.
_REBUILD = """
    PRAGMA secure_delete = ON;
    BEGIN IMMEDIATE;
    DELETE FROM {0}_data;
    DELETE FROM {0}_config;
    INSERT INTO {0}_data VALUES (1, X''), (10, zeroblob(7));
    INSERT INTO {0}_config VALUES ('version', 4);
    INSERT INTO {0} ({0}) VALUES ('rebuild');
    COMMIT;
"""


async def problems(path: Path) -> list[str]:
    """What is wrong: nothing, in a sound file."""
    return await asyncio.to_thread(_on, path, _problems)


async def rebuild_corrupt_indexes(path: Path) -> list[str]:
    """Gives the names of those that needed it."""
    return await asyncio.to_thread(_on, path, _rebuild)


def _on(path: Path, work: Callable[[sqlite3.Connection], list[str]]) -> list[str]:
    """A new connection has cached nothing that could hide the damage."""
    with explained(path), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return work(connection)


def _problems(connection: sqlite3.Connection) -> list[str]:
    if corrupt := _corrupt(connection):
        return [f"the full-text index {index} is corrupt" for index in corrupt]
    return [line for (line,) in connection.execute("PRAGMA integrity_check") if line != "ok"]


def _rebuild(connection: sqlite3.Connection) -> list[str]:
    corrupt = _corrupt(connection)
    for index in corrupt:
        connection.executescript(_REBUILD.format(index))
    return corrupt


def _corrupt(connection: sqlite3.Connection) -> list[str]:
    """SQLite's own check does not compare an index with its table. A rank of 1 asks FTS5 to."""
    corrupt = []
    for index in _INDEXES:
        try:
            connection.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
        except sqlite3.DatabaseError as error:
            if primary_code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                raise
            corrupt.append(index)
    return corrupt
