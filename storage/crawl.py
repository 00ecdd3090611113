"""The fact-checkers' pages that are still to be read. A page leaves only once it has been."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from storage.database import Database


@dataclass(frozen=True, slots=True)
class Visit:
    url: str
    attempts: int


class Crawl:
    """`news` pages came from a feed and are announced; the others came from the archive."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def offer(self, source: str, urls: Iterable[str], *, news: bool) -> None:
        """Queue the unseen. A page that the archive found first is queued again when it is news."""
        async with self._db.transaction() as connection:
            await connection.executemany(
                """INSERT INTO crawl (url, source, news, due) VALUES (?, ?, ?, 0)
                   ON CONFLICT (url) DO UPDATE SET news = 1, due = 0
                   WHERE excluded.news AND NOT news""",
                [(url, source, news) for url in urls],
            )

    async def has(self, url: str) -> bool:
        return bool(await self._db.fetch("SELECT 1 FROM crawl WHERE url = ?", (url,)))

    async def next(self, source: str, now: dt.datetime, *, news: bool) -> Visit | None:
        """Unread pages come before retries, and the last offered comes first."""
        row = await self._db.fetch_one(
            """SELECT url, attempts FROM crawl WHERE source = ? AND news = ? AND due <= ?
               ORDER BY due, rowid DESC LIMIT 1""",
            (source, news, now.timestamp()),
        )
        return Visit(*row) if row else None

    async def done(self, url: str, *, news: bool) -> None:
        await self._db.execute(
            "UPDATE crawl SET due = NULL WHERE url = ? AND news = ?", (url, news)
        )

    async def retry(self, url: str, due: dt.datetime) -> None:
        await self._db.execute(
            "UPDATE crawl SET attempts = attempts + 1, due = ? WHERE url = ?",
            (due.timestamp(), url),
        )

    async def again(self, prefix: str) -> None:
        """Read the pages under an address once more, as sitemaps need: they grow."""
        await self._db.execute(
            "UPDATE crawl SET due = 0 WHERE url BETWEEN ? AND ? AND due IS NULL",
            (prefix, f"{prefix}~"),
        )

    async def failing(self, source: str, *, news: bool) -> int:
        """How many pages are waiting for another attempt."""
        rows = await self._db.fetch(
            "SELECT count(*) FROM crawl WHERE source = ? AND news = ? AND due > 0", (source, news)
        )
        return int(rows[0][0])
