"""These run on the SQLite at hand. To try an old one, put it on `LD_LIBRARY_PATH`."""

import re
import sqlite3
from pathlib import Path

import pytest

import storage
from storage.database import Database, StorageError
from storage.histories import Source, StoredHistories
from tests.storage.files import write_released

TOO_NEW = re.compile(r"->>|-> '|\bRETURNING\b|ON CONFLICT\W+DO UPDATE|\bunixepoch\(|\) STRICT\b")


def test_no_statement_needs_a_newer_sqlite_than_the_oldest():
    folder = Path(storage.__file__).parent
    files = [*folder.glob("*.py"), *sorted(folder.glob("migrations/*.sql"))[2:]]
    assert [file.name for file in files if TOO_NEW.search(file.read_text("utf-8"))] == []


@pytest.mark.parametrize("released", [False, True])
async def test_the_oldest_gets_triggers_that_it_can_read(tmp_path, monkeypatch, released):
    path = write_released(tmp_path / "court.db") if released else tmp_path / "court.db"
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    db = await Database.open(path)
    try:
        schema = await db.fetch("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
        assert not [sql for (sql,) in schema if TOO_NEW.search(sql)]
        for post, confidence in (("a", 10), ("b", 30)):
            sql = "INSERT INTO history VALUES ('zed', 'pool', ?, NULL, 0, 'topic', ?)"
            await db.execute(sql, (post, confidence))
        assert (await StoredHistories(db).sums(Source("zed", "pool"))).by_topic[""] == (40, 2)
        assert await db.problems() == []
    finally:
        await db.close()


async def test_an_older_one_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    with pytest.raises(StorageError, match=r"3\.31\.1, is too old.* 3\.34 or later"):
        await Database.open(tmp_path / "court.db")
    assert not (tmp_path / "court.db").exists()
