"""Disputes, from when a member sends one until a moderator has answered it."""

import datetime as dt
import json
from collections.abc import Collection
from dataclasses import dataclass

from storage.database import Database
from storage.records import Person


@dataclass(frozen=True, slots=True)
class StoredDispute:
    id: int
    card: int
    by: Person
    reason: str
    source: str | None
    channel: str
    """The review channel that it went to."""


class StoredDisputes:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self, card: int, by: Person, reason: str, source: str | None, channel: str, now: dt.datetime
    ) -> int:
        async with self._db.transaction():
            await self._db.execute(
                """INSERT INTO disputes (card, person, time, reason, source, channel)
                   VALUES (?, ?, ?, ?, ?, ?)""",
                (card, by.key, now.timestamp(), reason, source, channel),
            )
            [row] = await self._db.fetch("SELECT last_insert_rowid()")
        return int(row[0])

    async def open_in(self, place: str, cases: Collection[int] | None) -> list[StoredDispute]:
        """Those on any card of these cases there, or with None all of them. Oldest first."""
        rows = await self._db.fetch(
            """SELECT disputes.id, card, person, reason, source, channel FROM disputes
               JOIN cards ON cards.id = card JOIN requests ON requests.id = request
               WHERE NOT closed AND place = ?1
               AND (?2 IS NULL OR claim IN (SELECT value FROM json_each(?2))) ORDER BY 1""",
            (place, None if cases is None else json.dumps(list(cases))),
        )
        return [
            StoredDispute(id, card, Person(*person.split(":", 1)), *rest)
            for id, card, person, *rest in rows
        ]

    async def close(self, id: int) -> None:
        await self._db.execute("UPDATE disputes SET closed = 1 WHERE id = ?", (id,))

    async def message(self, id: int) -> str | None:
        """The platform's reference to the review message, once that has been sent."""
        row = await self._db.fetch_one("SELECT message FROM disputes WHERE id = ?", (id,))
        return row[0] if row else None

    async def shown_in(self, id: int, message: str | None) -> None:
        await self._db.execute("UPDATE disputes SET message = ? WHERE id = ?", (message, id))

    async def remove(self, id: int) -> None:
        await self._db.execute("DELETE FROM disputes WHERE id = ?", (id,))
