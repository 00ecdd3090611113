"""One SQLite file: its connections, transactions and migrations."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiosqlite

from storage import integrity, versions
from storage.troubles import StorageError as StorageError
from storage.troubles import explained

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parent / "migrations"

Row = sqlite3.Row
Params = Sequence[Any] | Mapping[str, Any]


class Database:
    """A writer, used by one task at a time, and a reader that sees only what is committed."""

    def __init__(
        self,
        path: Path,
        writer: aiosqlite.Connection,
        reader: aiosqlite.Connection,
        patience: float,
    ) -> None:
        self.path = path
        self.trouble: str | None = None
        """Why the last write failed, until one succeeds."""
        self._patience = patience
        self._after: list[Callable[[], object]] = []
        self._writer = writer
        self._reader = reader
        self._lock = asyncio.Lock()
        self._holder: asyncio.Task[Any] | None = None

    @classmethod
    async def open(cls, path: Path, *, patience: float = 5.0) -> Self:
        """Create or upgrade the file. `patience` is how many seconds to wait for a lock."""
        if shortcoming := versions.shortcoming():
            raise StorageError(shortcoming)
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise StorageError(f"Cannot create {path.parent}: {error.strerror}.") from error
        with explained(path):
            writer = await aiosqlite.connect(path, timeout=patience, isolation_level=None)
            reader = await aiosqlite.connect(path, timeout=patience, isolation_level=None)
            writer.row_factory = reader.row_factory = Row
            database = cls(path, writer, reader, patience)
            try:
                await versions.make_readable(writer)
                # Erased text must not linger in free pages, hence secure_delete.
                await writer.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                )
                await reader.executescript("PRAGMA query_only = ON")
                await database._migrate()
            except BaseException:
                await database.close()
                raise
        return database

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        """All or nothing. A task that is already in a transaction joins it.

        Every other writer waits meanwhile, so wait for no network and no model inside.
        """
        if self._holder is asyncio.current_task():
            yield self._writer
            return
        async with self._lock:
            self._holder, self._after = asyncio.current_task(), []
            changes = self._writer.total_changes
            try:
                with explained(self.path):
                    await self._writer.execute("BEGIN IMMEDIATE")
                    yield self._writer
                    await self._writer.commit()
            except BaseException as error:
                await self._writer.rollback()
                if isinstance(error, StorageError):
                    await self._note(str(error))
                raise
            finally:
                self._holder = None
            for callback in self._after:
                callback()
            if self.trouble and self._writer.total_changes > changes:
                await self._note(None)

    def after_commit(self, callback: Callable[[], object]) -> None:
        """Call it once this task's writes can be seen by others: at once, outside a transaction."""
        if self._holder is asyncio.current_task():
            self._after.append(callback)
        else:
            callback()

    async def fetch(self, sql: str, params: Params = ()) -> list[Row]:
        """Read rows, by column name or position. A task sees its own open transaction."""
        connection = self._writer if self._holder is asyncio.current_task() else self._reader
        with explained(self.path):
            return list(await connection.execute_fetchall(sql, params))

    async def fetch_one(self, sql: str, params: Params = ()) -> Row | None:
        return next(iter(await self.fetch(sql, params)), None)

    async def execute(self, sql: str, params: Params = ()) -> list[Row]:
        """Run one writing statement, and give any rows that it yields."""
        async with self.transaction() as connection:
            return list(await connection.execute_fetchall(sql, params))

    async def change(self, sql: str, params: Params = ()) -> int:
        """Run one writing statement, and say how many rows it changed."""
        async with self.transaction() as connection, connection.execute(sql, params) as cursor:
            return cursor.rowcount

    async def backup(self, target: Path) -> None:
        """Copy a consistent snapshot to a new file, without stopping writers."""
        with explained(target, source=self.path):
            async with aiosqlite.connect(self.path) as source:
                await source.execute("VACUUM INTO ?", (str(target),))

    async def empty_log(self) -> None:
        """Deleted text lingers in the write-ahead log until this is done."""
        async with self._lock:
            with explained(self.path):
                await self._writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    async def problems(self) -> list[str]:
        """What is wrong with the file or its full-text indexes: nothing, in a sound one."""
        return await integrity.problems(self.path)

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def _note(self, trouble: str | None) -> None:
        """In trouble, fail fast: otherwise every queued writer would wait out the lock in turn."""
        if trouble != self.trouble:
            log.log(logging.ERROR if trouble else logging.INFO, trouble or "The database is back.")
        self.trouble = trouble
        wait = 0 if trouble else round(self._patience * 1000)
        await self._writer.execute_fetchall(f"PRAGMA busy_timeout = {wait}")

    async def _migrate(self) -> None:
        await self._writer.execute("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        scripts = {script.stem: script for script in sorted(MIGRATIONS.glob("*.sql"))}
        applied = {row[0] for row in await self.fetch("SELECT name FROM migrations")}
        if applied - scripts.keys():
            raise StorageError(f"{self.path} was written by a newer Claimcourt. Upgrade this one.")
        for name, script in scripts.items():
            if name not in applied:
                await self._writer.executescript(
                    f"BEGIN IMMEDIATE; INSERT INTO migrations VALUES ('{name}');"
                    f"{versions.readable(script.read_text('utf-8'))}\n; COMMIT;"
                )
