"""How far each poll has got, and when each source last answered."""

import datetime as dt
from dataclasses import dataclass

from storage.database import Database


@dataclass(frozen=True, slots=True)
class Freshness:
    source: str
    succeeded: dt.datetime | None
    error: str | None
    """Why the latest attempt failed; None where it succeeded."""
    failures: int
    """Failed attempts since the last success."""


class Cursors:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, name: str) -> str | None:
        row = await self._db.fetch_one("SELECT value FROM cursors WHERE name = ?", (name,))
        return row[0] if row else None

    async def set(self, name: str, value: str) -> None:
        await self._db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (name, value))

    async def succeeded(self, source: str, now: dt.datetime) -> None:
        await self._db.execute(
            "INSERT OR REPLACE INTO freshness VALUES (?, ?, NULL, 0)", (source, now.timestamp())
        )

    async def failed(self, source: str, error: str) -> int:
        """Record a failure, and say how many there have been in a row."""
        async with self._db.transaction():
            await self._db.execute(
                """INSERT INTO freshness VALUES (?, NULL, ?, 1) ON CONFLICT (source)
                   DO UPDATE SET error = excluded.error, failures = failures + 1""",
                (source, error),
            )
            sql = "SELECT failures FROM freshness WHERE source = ?"
            [row] = await self._db.fetch(sql, (source,))
        return int(row[0])

    async def freshness(self) -> list[Freshness]:
        rows = await self._db.fetch("SELECT * FROM freshness ORDER BY source COLLATE NOCASE")
        return [
            Freshness(source, dt.datetime.fromtimestamp(time, dt.UTC) if time else None, error, n)
            for source, time, error, n in rows
        ]
