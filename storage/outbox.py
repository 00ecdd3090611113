"""The outbox's table: notices that have not been sent yet."""

import datetime as dt
from dataclasses import dataclass

from storage.codec import moment, seconds
from storage.database import Database
from storage.records import Destination, Person, Route


@dataclass(frozen=True, slots=True)
class StoredNotice:
    nonce: str
    to: Destination
    request: int | None
    edit: bool
    body: str | None
    created: dt.datetime
    attempts: int
    """Counting the one that is about to be made."""


class StoredNotices:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self,
        to: Destination,
        body: str,
        card: int | None,
        by: Person | None,
        now: dt.datetime,
        replaces: int | None = None,
    ) -> None:
        """In place of an unsent notice, it keeps any wait that the platform set for that one."""
        person = Person(to.platform, to.id) if to.route is Route.DM else by
        row = (to.platform, to.route, to.id, card, person and person.key, now.timestamp(), body)
        async with self._db.transaction():
            await self._db.execute(
                """INSERT INTO outbox (platform, route, target, card, person, created, body, due)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7,
                           coalesce((SELECT due FROM outbox WHERE id = ?8), ?6))""",
                (*row, replaces),
            )
            if replaces:
                await self.remove(replaces)

    async def add_answer(self, request: int, now: dt.datetime) -> None:
        await self._db.execute(
            """INSERT INTO outbox (platform, route, target, request, created, due)
               SELECT platform, 'reply', json_extract(body, '$.address'), id, ?1, ?1
               FROM requests WHERE id = ?2""",
            (now.timestamp(), request),
        )

    async def add_edits(
        self,
        case: int,
        place: str | None,
        since: dt.datetime | None,
        now: dt.datetime,
        *,
        only_private: bool = False,
    ) -> None:
        """One for each answer that shows the case, unless an unsent one will already be fresh.

        `since` leaves out the answers whose first verdict came before it.
        """
        await self._db.execute(
            """INSERT INTO outbox (platform, route, target, request, edit, created, due)
               SELECT platform, 'reply', json_extract(body, '$.address'), id, 1, ?1, ?1
               FROM requests
               WHERE id IN (SELECT request FROM cards JOIN verdicts ON verdicts.id = since
                            WHERE cards.claim = ?2 AND time >= coalesce(?4, 0))
               AND (?3 IS NULL OR place = ?3) AND (private OR NOT ?5)
               AND coalesce((SELECT min(attempts) > 0 FROM outbox WHERE request = requests.id),
                            message IS NOT NULL)""",
            (now.timestamp(), case, place, seconds(since), only_private),
        )

    async def replace_with_edit(self, request: int, now: dt.datetime) -> None:
        """Drop what is unsent for a request, and edit its answer if that has been sent."""
        async with self._db.transaction():
            await self._db.execute("DELETE FROM outbox WHERE request = ?", (request,))
            await self._db.execute(
                """INSERT INTO outbox (platform, route, target, request, edit, created, due)
                   SELECT platform, 'reply', json_extract(body, '$.address'), id, 1, ?1, ?1
                   FROM requests WHERE id = ?2 AND message IS NOT NULL""",
                (now.timestamp(), request),
            )

    async def latest_about(self, card: int, to: Destination) -> tuple[int, str] | None:
        """The id and body of the last unsent notice about a card."""
        row = await self._db.fetch_one(
            """SELECT id, body FROM outbox INDEXED BY outbox_by_destination
               WHERE platform = ? AND route = ? AND target = ? AND card = ?
               ORDER BY id DESC LIMIT 1""",
            (to.platform, to.route, to.id, card),
        )
        return (row[0], row[1]) if row else None

    async def due(
        self, platform: str, now: dt.datetime, alerts_only: bool, limit: int
    ) -> list[int]:
        """Only the oldest for each destination, which keeps them in order. Edits can wait."""
        rows = await self._db.fetch(
            """SELECT id FROM outbox WHERE id IN (
                   SELECT min(id) FROM outbox WHERE platform = ? GROUP BY route, target
               ) AND due <= ? AND (route = 'operator' OR NOT ?) ORDER BY edit, id LIMIT ?""",
            (platform, now.timestamp(), alerts_only, limit),
        )
        return [row[0] for row in rows]

    async def begin(self, id: int) -> StoredNotice | None:
        """Count the attempt before it is made, so that one cut short by a crash is known of."""
        async with self._db.transaction():
            await self._db.execute("UPDATE outbox SET attempts = attempts + 1 WHERE id = ?", (id,))
            rows = await self._db.fetch("SELECT * FROM outbox WHERE id = ?", (id,))
        for row in rows:
            return StoredNotice(
                row["nonce"],
                Destination(row["platform"], Route(row["route"]), row["target"]),
                row["request"],
                bool(row["edit"]),
                row["body"],
                moment(row["created"]),
                row["attempts"],
            )
        return None

    async def postpone(self, id: int, due: dt.datetime) -> None:
        await self._db.execute("UPDATE outbox SET due = ? WHERE id = ?", (due.timestamp(), id))

    async def remove(self, id: int) -> None:
        await self._db.execute("DELETE FROM outbox WHERE id = ?", (id,))

    async def count(self) -> int:
        [row] = await self._db.fetch("SELECT count(*) FROM outbox")
        return int(row[0])

    async def first_alert(self, key: str, now: dt.datetime, quiet: dt.timedelta) -> bool:
        """False where an alert with this key was raised within `quiet`."""
        raised = await self._db.change(
            """INSERT INTO alerts VALUES (?1, ?2)
               ON CONFLICT (key) DO UPDATE SET time = ?2 WHERE time <= ?2 - ?3""",
            (key, now.timestamp(), quiet.total_seconds()),
        )
        return bool(raised)
