"""Uses of a limit that no other record shows, as after erasure, kept only while they count."""

import datetime as dt
import hashlib
from enum import StrEnum

from storage.codec import moment
from storage.database import Database
from storage.records import Person, Viewer
from storage.xdrafts import GOODBYE

DAY = 86400


class Limit(StrEnum):
    QUOTA = "quota"
    COOLDOWN = "cooldown"
    DISPUTES = "disputes"
    REPLIES = "replies"
    CONFIRMATIONS = "confirmations"
    RUNDOWNS = "rundowns"


def hashed(person: Person) -> str:
    return hashlib.blake2b(person.key.encode(), digest_size=16).hexdigest()


_HOLD = (
    f"""SELECT '{Limit.QUOTA}', place, '', :midnight, :midnight + {DAY}
        FROM requests JOIN servers USING (place)
        WHERE asker = :person AND received >= :midnight AND json_extract(rules, '$.quota')""",
    f"""SELECT '{Limit.COOLDOWN}', place, :hashed, max(received),
               max(received) + json_extract(rules, '$.cooldown') AS until
        FROM requests JOIN servers USING (place)
        WHERE asker = :person GROUP BY place HAVING until > :now""",
    f"""SELECT '{Limit.DISPUTES}', place, :hashed, time, time + {DAY} FROM audit
        WHERE person = :person AND action = 'dispute' AND time + {DAY} > :now""",
    f"""SELECT '{Limit.REPLIES}', 'x:x', :hashed, time, time + {DAY} FROM x_mentions
        WHERE :platform = 'x' AND person = :id AND answered AND time + {DAY} > :now""",
    f"""SELECT '{Limit.CONFIRMATIONS}', 'x:x', :hashed, created, created + {DAY} FROM x_drafts
        WHERE :platform = 'x' AND person = :id AND kind = 'dm' AND card IS NULL
        AND key NOT LIKE '{GOODBYE}%' AND created + {DAY} > :now""",
)


class UsedLimits:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def hold(self, person: Person, now: dt.datetime) -> None:
        """Note the uses that still count, before the rows that show them are erased."""
        params = {
            "person": person.key,
            "platform": person.platform,
            "id": person.id,
            "hashed": hashed(person),
            "now": now.timestamp(),
            "midnight": now.timestamp() // DAY * DAY,
        }
        async with self._db.transaction():
            for uses in _HOLD:
                await self._db.execute(f"INSERT INTO used_limits {uses}", params)

    async def use(self, limit: Limit, by: Viewer, now: dt.datetime) -> None:
        """Count, for a day, a use that leaves no other record."""
        await self._db.execute(
            "INSERT INTO used_limits VALUES (?, ?, ?, ?, ?)",
            (limit, by.place, hashed(by.person), now.timestamp(), now.timestamp() + DAY),
        )

    async def use_quota(self, place: str, now: dt.datetime) -> None:
        """Count one check against a server's quota, until midnight."""
        midnight = now.timestamp() // DAY * DAY
        await self._db.execute(
            "INSERT INTO used_limits VALUES (?, ?, '', ?, ?)",
            (Limit.QUOTA, place, midnight, midnight + DAY),
        )

    async def count(self, limit: Limit, by: Viewer, now: dt.datetime) -> int:
        [row] = await self._db.fetch(
            """SELECT count(*) FROM used_limits
               WHERE person = ? AND place = ? AND name = ? AND until > ?""",
            (hashed(by.person), by.place, limit, now.timestamp()),
        )
        return int(row[0])

    async def export(self, person: Person) -> list[dict[str, str]]:
        rows = await self._db.fetch(
            "SELECT name, place, time, until FROM used_limits WHERE person = ?", (hashed(person),)
        )
        return [
            {"limit": name, "place": place, "time": _written(time), "until": _written(until)}
            for name, place, time, until in rows
        ]

    async def expire(self, now: dt.datetime) -> None:
        await self._db.execute("DELETE FROM used_limits WHERE until <= ?", (now.timestamp(),))


def _written(seconds: float) -> str:
    return f"{moment(seconds):%Y-%m-%dT%H:%M:%SZ}"
