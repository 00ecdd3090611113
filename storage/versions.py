"""The oldest SQLite that will do: 3.34, as in Debian 11 and RHEL 9.

It has no JSON arrows, no returning clause, and no upsert without a conflict target.
"""

import sqlite3
from contextlib import closing

import aiosqlite

OLDEST = (3, 34)

# Two released triggers leave out their conflict targets. Naming them changes nothing that they do.
_TARGETS = {
    f"ON CONFLICT {update}": f"ON CONFLICT ({target}) {update}"
    for target, update in (
        ("source, pool, topic", "DO UPDATE SET total = total + excluded.total, count = count + ex"),
        ("published", "DO UPDATE SET total = total + excluded.total, count = count + 1"),
    )
}


def shortcoming() -> str | None:
    """Why this Python's SQLite will not do, and the remedy."""
    have = f"This Python's SQLite, {sqlite3.sqlite_version},"
    remedy = "Use a Python with SQLite {}.{} or later, FTS5 and JSON.".format(*OLDEST)
    if sqlite3.sqlite_version_info < OLDEST:
        return f"{have} is too old. {remedy}"
    with closing(sqlite3.connect(":memory:")) as trial:
        try:
            trial.executescript("CREATE VIRTUAL TABLE words USING fts5 (text); SELECT json('1')")
        except sqlite3.OperationalError as error:
            return f"{have} lacks a part ({error}). {remedy}"
    return None


def readable(script: str) -> str:
    """A migration as this SQLite can read it."""
    if _needs_targets():
        for short, full in _TARGETS.items():
            script = script.replace(short, full)
    return script


async def make_readable(connection: aiosqlite.Connection) -> None:
    """The same for a file from a newer SQLite, whose schema this one would call malformed."""
    if not _needs_targets():
        return
    await connection.executescript("PRAGMA writable_schema = ON")
    triggers = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"
    changes = [
        (readable(sql), name)
        for name, sql in await connection.execute_fetchall(triggers)
        if readable(sql) != sql
    ]
    if changes:
        await connection.executescript("BEGIN IMMEDIATE")
        await connection.executemany(
            "UPDATE sqlite_master SET sql = ? WHERE type = 'trigger' AND name = ?", changes
        )
        [(version,)] = await connection.execute_fetchall("PRAGMA schema_version")
        await connection.execute_fetchall(f"PRAGMA schema_version = {version + 1}")
        await connection.commit()
    await connection.executescript("PRAGMA writable_schema = OFF")


def _needs_targets() -> bool:
    return sqlite3.sqlite_version_info < (3, 35)
