"""Who mentioned the bot on X, about which posts, and what they asked for since."""

import datetime as dt
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum

from storage.database import Database, Row

_EACH = "(SELECT value FROM json_each(?))"


class Wish(StrEnum):
    FOLLOW = "follow"
    STOP = "stop"


@dataclass(frozen=True, slots=True)
class Mention:
    id: str
    original: str
    """The id of its first version."""
    person: str
    under: str
    """The post that it replies to or quotes, else itself."""
    bystanders: tuple[str, ...]
    """The other accounts that it names, which a reply must not notify."""
    time: dt.datetime
    answered: bool = True
    """False for one that came after the last reply allowed."""
    card: int | None = None


class XMentions:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, mention: Mention, held: Mapping[str, str], today: dt.date) -> None:
        """`held` gives the author of each post whose text is stored on account of it."""
        async with self._db.transaction() as connection:
            await connection.execute(
                "INSERT OR IGNORE INTO x_mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(mention.id, mention.original, mention.person, mention.under),
                    *(json.dumps(mention.bystanders), mention.time.timestamp()),
                    *(mention.answered, mention.card),
                ),
            )
            await connection.executemany(
                "INSERT OR IGNORE INTO x_held VALUES (?, ?, ?, ?)",
                [(mention.id, post, author, today.isoformat()) for post, author in held.items()],
            )

    async def get(self, id: str) -> Mention | None:
        return next(iter(await self._where("id = ?", id)), None)

    async def by(self, person: str) -> list[Mention]:
        return await self._where("person = ?", person)

    async def under(self, post: str) -> list[Mention]:
        return await self._where("under = ?1 OR id = ?1", post)

    async def answered_with(self, card: int) -> list[Mention]:
        return await self._where("answered AND card = ?", str(card))

    async def versions(self, original: str) -> list[Mention]:
        return await self._where("original = ?", original)

    async def set_card(self, id: str, card: int) -> list[str]:
        """Give a mention its card, and those unanswered beside it too. Returns their people."""
        chosen = (
            "card IS NULL AND (id = :id OR NOT answered"
            " AND under = (SELECT under FROM x_mentions WHERE id = :id))"
        )
        params = {"id": id, "card": card}
        async with self._db.transaction():
            rows = await self._db.fetch(f"SELECT person FROM x_mentions WHERE {chosen}", params)
            await self._db.execute(f"UPDATE x_mentions SET card = :card WHERE {chosen}", params)
        return [row[0] for row in rows]

    async def unseen(self, today: dt.date) -> list[str]:
        """Held posts that X has not shown today, longest unseen first."""
        rows = await self._db.fetch(
            "SELECT post FROM x_held GROUP BY post HAVING max(seen) < ? ORDER BY max(seen)",
            (today.isoformat(),),
        )
        return [row[0] for row in rows]

    async def mark_seen(self, posts: Collection[str], today: dt.date) -> None:
        await self._db.execute(
            f"UPDATE x_held SET seen = ? WHERE post IN {_EACH}",
            (today.isoformat(), json.dumps(list(posts))),
        )

    async def holding(self, posts: Collection[str]) -> list[str]:
        """The mentions that brought these posts' text in."""
        return await self._ids(f"mention FROM x_held WHERE post IN {_EACH}", json.dumps([*posts]))

    async def written_by(self, person: str) -> list[str]:
        """The held posts of one author."""
        return await self._ids("post FROM x_held WHERE author = ?", person)

    async def older_than(self, time: dt.datetime) -> list[str]:
        return await self._ids("id FROM x_mentions WHERE time < ?", time.timestamp())

    async def disown(self, person: str) -> None:
        """A mention whose check outlives its asker stays, so that its post is still looked up."""
        await self._db.execute(
            "UPDATE x_mentions SET person = '', bystanders = '[]' WHERE person = ? AND EXISTS"
            " (SELECT 1 FROM requests JOIN cards ON request = requests.id"
            " WHERE platform = 'x' AND key = x_mentions.id)",
            (person,),
        )

    async def delete(self, ids: Collection[str]) -> None:
        """Delete mentions, with every draft that could quote what they brought."""
        each = (json.dumps(list(ids)),)
        async with self._db.transaction():
            await self._db.execute(
                "DELETE FROM x_drafts WHERE mention IN (SELECT value FROM json_each(?1)) OR card IN"
                " (SELECT card FROM x_mentions WHERE id IN (SELECT value FROM json_each(?1))"
                " EXCEPT SELECT card FROM x_mentions"
                " WHERE answered AND id NOT IN (SELECT value FROM json_each(?1)))",
                each,
            )
            await self._db.execute(f"DELETE FROM x_mentions WHERE id IN {_EACH}", each)

    async def wish(self, person: str) -> Wish | None:
        row = await self._db.fetch_one("SELECT wish FROM x_people WHERE id = ?", (person,))
        return Wish(row[0]) if row else None

    async def set_wish(self, person: str, wish: Wish | None) -> None:
        if wish:
            await self._db.execute("REPLACE INTO x_people VALUES (?, ?)", (person, wish))
        else:
            await self._db.execute("DELETE FROM x_people WHERE id = ?", (person,))

    async def _where(self, condition: str, value: str) -> list[Mention]:
        sql = f"SELECT * FROM x_mentions WHERE {condition} ORDER BY time, id"
        return [_mention(row) for row in await self._db.fetch(sql, (value,))]

    async def _ids(self, selection: str, value: object) -> list[str]:
        return [row[0] for row in await self._db.fetch(f"SELECT DISTINCT {selection}", (value,))]


def _mention(row: Row) -> Mention:
    return Mention(
        id=row["id"],
        original=row["original"],
        person=row["person"],
        under=row["under"],
        bystanders=tuple(json.loads(row["bystanders"])),
        time=dt.datetime.fromtimestamp(row["time"], dt.UTC),
        answered=bool(row["answered"]),
        card=row["card"],
    )
