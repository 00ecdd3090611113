"""`doctor`, `backup` and `export` when the data is in trouble."""

import asyncio
import datetime as dt
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import bot
from bot.settings import Settings
from storage.database import Database, StorageError
from storage.factchecks import FactChecks
from tests.storage.files import alter, write_released

DAMAGE = {
    "pages lost": "DELETE FROM {0}_data WHERE id > 10",
    "pages garbled": "UPDATE {0}_data SET block = X'0000000affffffffffffffff' WHERE id > 10",
    "structure garbled": "UPDATE {0}_data SET block = X'ffffffffffffffffff' WHERE id = 10",
    "version lost": "DELETE FROM {0}_config",
    "emptied": "INSERT INTO {0} ({0}) VALUES ('delete-all')",
}


@pytest.fixture
def path():
    return write_released(Settings().storage.database)


@pytest.fixture
def cli(cli, monkeypatch):
    """`doctor` leaves the models alone: the stored vectors are not theirs."""
    monkeypatch.setattr("bot.cli.doctor.missing_models", lambda: ["any"])
    return cli


async def state(path):
    """What is wrong with the file, and the rulings that a search finds in it."""
    db = await Database.open(path)
    try:
        problems = await db.problems()
        return problems, [] if problems else await FactChecks(db).by_words(
            ["bridge"], 5, dt.date.max
        )
    finally:
        await db.close()


@pytest.mark.parametrize("index", ["factcheck_words", "official_posts_text"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_doctor_finds_and_rebuilds_a_corrupt_index(cli, path, index, damage):
    alter(path, DAMAGE[damage].format(index))
    assert asyncio.run(state(path))[0] == [f"the full-text index {index} is corrupt"]
    status, out, _ = cli("doctor")
    assert status == 0 and "it was corrupt, and is rebuilt" in out
    assert asyncio.run(state(path)) == ([], [1])
    assert "corrupt," not in cli("doctor").out


@pytest.mark.parametrize("damage", DAMAGE)
def test_backup_rebuilds_a_corrupt_index_in_the_copy_and_the_original(cli, path, damage):
    alter(path, DAMAGE[damage].format("factcheck_words"))
    status, out, err = cli("backup", "copy.db")
    assert (status, out) == (0, "copy.db\n") and "rebuilt in the database and the backup" in err
    assert asyncio.run(state(Path("copy.db"))) == asyncio.run(state(path)) == ([], [1])


async def test_a_running_bot_names_the_remedy_and_needs_no_restart_after_it(cli, path):
    alter(path, DAMAGE["pages lost"].format("factcheck_words"))
    db = await Database.open(path)
    try:
        with pytest.raises(StorageError, match="`claimcourt doctor` rebuilds it"):
            await FactChecks(db).by_words(["bridge"], 5, dt.date.max)
        await asyncio.to_thread(cli, "doctor")
        assert await FactChecks(db).by_words(["bridge"], 5, dt.date.max) == [1]
    finally:
        await db.close()


def test_doctor_names_a_sqlite_that_is_too_old(cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    status, out, _ = cli("doctor")
    assert status == 1 and "SQLite, 3.31.1, is too old" in out


def run_bound_by_permissions(tmp_path, *argv):
    """Root ignores a file's mode, unless it gives up the capability to."""
    bound = []
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("as root, this needs setpriv")
        bound = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    # With an empty cache, `doctor` loads no model.
    scratch = {"HF_HOME": str(tmp_path / "models"), "TMPDIR": str(tmp_path)}
    return subprocess.run(
        [*bound, sys.executable, "-m", "bot", *map(str, argv)],
        cwd=Path(bot.__file__).parents[1],
        env=os.environ | scratch,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.skipif(os.name != "posix", reason="it sets POSIX permissions")
@pytest.mark.parametrize("left", ["stopped", "running", "killed"])
def test_a_read_only_folder_can_be_exported_backed_up_and_examined(path, tmp_path, left):
    """The last write is only in the log, unless the bot stopped cleanly. No upgrade has run."""
    folder = path.parent
    (folder / "run.lock").touch()
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("UPDATE overrides SET body = json_set(body, '$.reason', 'The last write.')")
        if left == "killed":
            shutil.copytree(folder, tmp_path / "left", ignore=shutil.ignore_patterns("*-shm"))
        if left != "running":
            writer.close()
        if left == "killed":
            shutil.copytree(tmp_path / "left", folder, dirs_exist_ok=True)
        for file in (*folder.iterdir(), folder):
            file.chmod(0o500)
        try:
            exported = run_bound_by_permissions(tmp_path, "export", "--format", "jsonl")
            assert "The last write." in exported.stdout, exported.stderr
            if left == "stopped":
                held = run_bound_by_permissions(tmp_path, "export", "--person", "discord:12")
                assert json.loads(held.stdout)["id"] == "12"
                backed_up = run_bound_by_permissions(tmp_path, "backup", tmp_path / "copy.db")
                assert backed_up.returncode == 0, backed_up.stderr
                assert asyncio.run(state(tmp_path / "copy.db")) == ([], [1])
                doctor = run_bound_by_permissions(tmp_path, "doctor")
                assert doctor.returncode == 1 and "1 problem to put right" in doctor.stdout
                assert f"{path} is whole, but read-only" in doctor.stdout
        finally:
            folder.chmod(0o700)
    assert not list(tmp_path.glob(".claimcourt-*"))
