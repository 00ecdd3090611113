"""What official accounts published, searchable by its words."""

import datetime as dt
import json
from collections.abc import Collection, Iterable, Sequence

from pipeline.types import Account, Post
from storage.database import Database


class Posts:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, posts: Iterable[Post], *, seen: dt.datetime | None = None) -> int:
        """Store all of them or none, and say how many were new or changed.

        `seen` is the time of the poll that brought them. Without it they are an imported archive,
        which does not expire.
        """
        origin = (seen is None, seen.timestamp() if seen else None)
        rows = [
            (p.platform, p.handle, p.id, p.text, p.time.timestamp(), p.url, p.author, *origin)
            for p in posts
        ]
        async with self._db.transaction() as connection:
            cursor = await connection.executemany(
                """INSERT INTO official_posts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (platform, handle, id) DO UPDATE
                   SET text = excluded.text, time = excluded.time,
                       url = coalesce(excluded.url, url), imported = imported OR excluded.imported
                   WHERE text != excluded.text OR time != excluded.time
                       OR excluded.imported > imported""",
                rows,
            )
            return max(cursor.rowcount, 0)

    async def any(self) -> bool:
        return bool(await self._db.fetch("SELECT 1 FROM official_posts LIMIT 1"))

    async def about(
        self, words: Sequence[str], accounts: Sequence[Account], until: dt.datetime, limit: int
    ) -> tuple[Post, ...]:
        """These accounts' posts that best match the words (BM25), none later than `until`."""
        if not words or not accounts:
            return ()
        rows = await self._db.fetch(
            """SELECT p.platform, p.handle, p.id, p.text, p.time, p.url,
                   json_extract(account.value, '$[2]')
               FROM official_posts_text
               CROSS JOIN official_posts AS p ON p.number = official_posts_text.rowid
               CROSS JOIN json_each(?) AS account
               WHERE official_posts_text MATCH ? AND p.time <= ?
                   AND p.platform = json_extract(account.value, '$[0]')
                   AND p.handle = json_extract(account.value, '$[1]')
               ORDER BY rank, p.time DESC LIMIT ?""",
            (
                json.dumps([(a.platform, a.handle, a.name) for a in accounts]),
                " OR ".join('"' + word.replace('"', '""') + '"' for word in words),
                until.timestamp(),
                limit,
            ),
        )
        return tuple(
            Post(platform, handle, id_, text, dt.datetime.fromtimestamp(time, dt.UTC), url, name)
            for platform, handle, id_, text, time, url, name in rows
        )

    async def unseen(
        self, platform: str, since: dt.datetime, among: Collection[str] | None = None
    ) -> list[str]:
        """Ids that the platform has not shown since then: of those given, or of all polled."""
        rows = await self._db.fetch(
            """SELECT DISTINCT id FROM official_posts
               WHERE platform = :platform AND coalesce(seen, 0) < :since AND CASE
                   WHEN :among IS NULL THEN NOT imported
                   ELSE id IN (SELECT value FROM json_each(:among)) END""",
            {
                "platform": platform,
                "since": since.timestamp(),
                "among": None if among is None else json.dumps(list(among)),
            },
        )
        return [row[0] for row in rows]

    async def confirm(self, platform: str, ids: Iterable[str], now: dt.datetime) -> None:
        await self._db.execute(
            """UPDATE official_posts SET seen = ?
               WHERE platform = ? AND id IN (SELECT value FROM json_each(?))""",
            (now.timestamp(), platform, json.dumps(list(ids))),
        )

    async def remove(self, platform: str, ids: Iterable[str]) -> None:
        await self._db.execute(
            """DELETE FROM official_posts
               WHERE platform = ? AND id IN (SELECT value FROM json_each(?))""",
            (platform, json.dumps(list(ids))),
        )

    async def drop_unwatched(self) -> None:
        """Delete the polled posts of accounts that no open check names."""
        await self._db.execute(
            """DELETE FROM official_posts AS p WHERE NOT imported AND NOT EXISTS (
                   SELECT 1 FROM watched_accounts AS w
                   WHERE w.platform = p.platform AND w.handle = p.handle)"""
        )
