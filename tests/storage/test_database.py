import asyncio

import pytest

from storage.database import Database, StorageError


@pytest.fixture
async def db(tmp_path):
    database = await Database.open(tmp_path / "court.db")
    await database.execute("CREATE TABLE notes (text)")
    yield database
    await database.close()


async def notes(db):
    return [row[0] for row in await db.fetch("SELECT text FROM notes")]


async def test_one_task_neither_sees_nor_commits_another_s_unfinished_write(db):
    written, committed = asyncio.Event(), []

    async def abandoned():
        async with db.transaction():
            await db.execute("INSERT INTO notes VALUES ('half done')")
            db.after_commit(lambda: committed.append("half done"))
            assert await notes(db) == ["half done"]
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(abandoned())
    await written.wait()
    other = asyncio.create_task(db.execute("INSERT INTO notes VALUES ('whole')"))
    assert await notes(db) == []
    task.cancel()
    await other
    assert (await notes(db), committed) == (["whole"], [])


async def test_a_backup_holds_what_was_committed_while_a_writer_is_at_work(db, tmp_path):
    await db.execute("INSERT INTO notes VALUES ('kept')")
    async with db.transaction():
        await db.execute("INSERT INTO notes VALUES ('in hand')")
        await db.backup(tmp_path / "copy.db")
    copy = await Database.open(tmp_path / "copy.db")
    found = await notes(copy), await copy.problems()
    await copy.close()
    assert found == (["kept"], [])


async def test_a_database_from_a_newer_release_is_refused(db):
    await db.execute("INSERT INTO migrations VALUES ('9999_future')")
    with pytest.raises(StorageError, match="newer Claimcourt"):
        await Database.open(db.path)


async def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database. " * 100)
    with pytest.raises(StorageError, match="is not a database"):
        await Database.open(path)
    assert path.read_text() == "Not a database. " * 100
