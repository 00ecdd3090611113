"""Who follows what, and which rulings they have been told of."""

import datetime as dt

from storage.codec import moment
from storage.database import Database
from storage.records import Destination, Interest, Route, Subscription

_SELECT = """SELECT subscriptions.*,
                    coalesce(json_extract(claims.body, '$.text'), subject) AS label
             FROM subscriptions LEFT JOIN cards ON cards.id = card
             LEFT JOIN claims ON claims.id = cards.claim
             LEFT JOIN requests ON requests.id = cards.request"""


class StoredSubscriptions:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self,
        interest: Interest,
        subject: str,
        to: Destination,
        owner: str,
        changes_only: bool,
        now: dt.datetime,
    ) -> Subscription:
        card = int(subject) if interest is Interest.CHECK else None
        key = (interest, subject, to.platform, to.route, to.id)
        async with self._db.transaction():
            await self._db.execute(
                """INSERT INTO subscriptions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (interest, subject, platform, route, target)
                   DO UPDATE SET changes_only = excluded.changes_only""",
                (
                    *(interest, subject, card, to.platform, to.route, to.id),
                    *(owner, changes_only, now.timestamp()),
                ),
            )
            [subscription] = await self._where(
                "(interest, subject, subscriptions.platform, route, target) = (?, ?, ?, ?, ?)", *key
            )
        return subscription

    async def owned(self, owner: str, route: Route) -> list[Subscription]:
        return await self._where("owner = ? AND route = ?", owner, route)

    async def lasting(self, owner: str) -> int:
        """How many people and topics the owner follows."""
        sql = "SELECT count(*) FROM subscriptions WHERE owner = ? AND +card IS NULL"
        return int((await self._db.fetch(sql, (owner,)))[0][0])

    async def following(self, case: int, place: str | None = None) -> list[Subscription]:
        return await self._where(
            """card IN (SELECT id FROM cards WHERE claim = ?1)
               AND (?2 IS NULL OR requests.place = ?2)""",
            case,
            place,
        )

    async def awaiting_rulings(self) -> list[Subscription]:
        return await self._where("card IS NULL")

    async def remove(self, subscription: Subscription) -> None:
        """Its unsent updates go with it, so that "stop" is honoured at once."""
        to = subscription.to
        async with self._db.transaction():
            await self._db.execute(
                """DELETE FROM outbox WHERE (platform, route, target) = (?, ?, ?) AND
                   iif(card IS NULL, json_extract(body, '$.subject'),
                       json_extract(body, '$.card.id') || '') = ?
                   AND json_extract(body, '$.kind') != 'dispute'""",
                (to.platform, to.route, to.id, subscription.subject),
            )
            await self._db.execute("DELETE FROM subscriptions WHERE id = ?", (subscription.id,))

    async def first_announcement(self, url: str, to: Destination, now: dt.datetime) -> bool:
        """True once for each ruling and destination, however often the ruling's page is edited."""
        added = await self._db.change(
            "INSERT OR IGNORE INTO announced VALUES (?, ?, ?)",
            (url, _address(to), now.timestamp()),
        )
        return bool(added)

    async def announcements(self, to: Destination, since: dt.datetime) -> int:
        sql = "SELECT count(*) FROM announced WHERE destination = ? AND time > ?"
        return int((await self._db.fetch(sql, (_address(to), since.timestamp())))[0][0])

    async def _where(self, condition: str, *params: object) -> list[Subscription]:
        rows = await self._db.fetch(f"{_SELECT} WHERE {condition} ORDER BY 1", params)
        return [
            Subscription(
                row["id"],
                Interest(row["interest"]),
                row["subject"],
                Destination(row["platform"], Route(row["route"]), row["target"]),
                bool(row["changes_only"]),
                moment(row["since"]),
                row["label"],
            )
            for row in rows
        ]


def _address(to: Destination) -> str:
    return f"{to.route}:{to.platform}:{to.id}"
