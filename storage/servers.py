"""Each server's rules and its audit log."""

import datetime as dt

from storage.codec import decode, encode, moment
from storage.database import Database
from storage.records import Act, ServerRules, Viewer


class Servers:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def rules(self, place: str) -> ServerRules:
        row = await self._db.fetch_one("SELECT rules FROM servers WHERE place = ?", (place,))
        return decode(ServerRules, row[0]) if row else ServerRules()

    async def set_rules(self, place: str, rules: ServerRules) -> None:
        await self._db.execute("REPLACE INTO servers VALUES (?, ?)", (place, encode(rules)))

    async def log(
        self, by: Viewer, action: str, card: int | None, detail: str, now: dt.datetime
    ) -> None:
        await self._db.execute(
            "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (by.place, now.timestamp(), by.person.key, action, card, detail),
        )

    async def audit(self, place: str, limit: int) -> list[Act]:
        """Newest first."""
        rows = await self._db.fetch(
            """SELECT time, person, action, card, detail FROM audit WHERE place = ?
               ORDER BY id DESC LIMIT ?""",
            (place, limit),
        )
        return [
            Act(moment(time), person and person.partition(":")[2], action, card, detail)
            for time, person, action, card, detail in rows
        ]

    async def disputes(self, by: Viewer, since: dt.datetime) -> list[int]:
        """The cards that this person has disputed here since then."""
        rows = await self._db.fetch(
            """SELECT card FROM audit
               WHERE person = ? AND +place = ? AND action = 'dispute' AND time >= ?""",
            (by.person.key, by.place, since.timestamp()),
        )
        return [row[0] for row in rows]

    async def is_disputed(self, place: str, card: int) -> bool:
        sql = "SELECT 1 FROM audit WHERE place = ? AND action = 'dispute' AND card = ?"
        return 0 < card < 2**63 and bool(await self._db.fetch_one(sql, (place, card)))
