"""Posts on X that requests link to, and when X last showed each."""

import datetime as dt

from storage.database import Database


class StoredLinks:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, request: int, post: str, url: str, today: dt.date) -> None:
        await self._db.execute(
            "INSERT OR IGNORE INTO linked_posts VALUES (?, ?, ?, ?)",
            (request, post, url, today.isoformat()),
        )

    async def unseen(self, today: dt.date) -> list[tuple[str, str]]:
        """Each post's id and link, longest unseen first."""
        rows = await self._db.fetch(
            """SELECT post, url FROM linked_posts
               GROUP BY post HAVING min(seen) < ? ORDER BY min(seen)""",
            (today.isoformat(),),
        )
        return [(post, url) for post, url in rows]

    async def mark_seen(self, post: str, today: dt.date) -> None:
        await self._db.execute(
            "UPDATE linked_posts SET seen = ? WHERE post = ?", (today.isoformat(), post)
        )
