"""Database files in the states that operators meet."""

import sqlite3
from contextlib import closing
from pathlib import Path

from storage import versions


def write_released(path: Path) -> Path:
    """As the first release left it, on whichever SQLite runs the tests."""
    path.parent.mkdir(exist_ok=True)
    dump = Path(__file__).with_name("released.sql").read_text("utf-8")
    with closing(sqlite3.connect(path)) as old:
        old.executescript(versions.readable(dump))
    return path


def alter(path: Path, script: str) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
