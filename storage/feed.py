"""Rulings that arrive in bulk: which pages have changed, and which wait to be indexed."""

import hashlib
import json
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import aiosqlite

from pipeline.types import FactCheck
from storage.codec import decode, encode
from storage.database import Database
from storage.factchecks import page_of
from storage.troubles import explained

Page = list[FactCheck]
"""The rulings of one article. The first has the article's own address."""


class Pile:
    """Rulings in any order, given back page by page. It lies on disk, so any number fit."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def add(self, checks: Iterable[tuple[FactCheck, str]]) -> None:
        """Each comes with when it was edited. Of two rulings on one statement, the later stays."""
        await self._connection.executemany(
            """INSERT INTO pile VALUES (?, ?, ?, ?) ON CONFLICT (page, statement) DO UPDATE
               SET edited = excluded.edited, body = excluded.body
               WHERE excluded.edited >= edited""",
            ((page_of(c.url), c.statement, edited, encode(c)) for c, edited in checks),
        )

    async def pages(self, count: int) -> AsyncIterator[list[Page]]:
        sql = "SELECT group_concat(body) FROM pile GROUP BY page"
        async with self._connection.execute(sql) as cursor:
            while rows := await cursor.fetchmany(count):
                pages = (decode(Page, f"[{row[0]}]") for row in rows)
                yield [sorted(page, key=lambda check: check.statement) for page in pages]


@asynccontextmanager
async def pile() -> AsyncIterator[Pile]:
    # With no name, SQLite makes a temporary file that not even a kill leaves behind.
    with explained(Path("a temporary file")):
        async with aiosqlite.connect("") as connection:
            await connection.execute(
                "CREATE TABLE pile (page, statement, edited, body, PRIMARY KEY (page, statement))"
            )
            yield Pile(connection)


class FeedPages:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def offer(self, pages: Sequence[Page], *, overrule: bool) -> None:
        """Queue the new and the changed.

        A page that the index holds from elsewhere may be fuller, or corrected. Unless told to
        `overrule`, its ruling stays until the offered one changes.
        """
        offered = {page_of(page[0].url): (page, encode(page, Page)) for page in pages}
        async with self._db.transaction() as connection:
            rows = await connection.execute_fetchall(
                """SELECT value, digest,
                   EXISTS (SELECT 1 FROM factchecks WHERE page = value AND NOT paraphrased)
                   FROM json_each(?) LEFT JOIN feed_pages ON page = value""",
                (json.dumps(list(offered)),),
            )
            seen, queued = [], []
            for name, before, held in rows:
                page, body = offered[name]
                digest = hashlib.blake2b(body.encode(), digest_size=8).digest()
                if digest == before and not overrule:
                    continue
                seen.append((name, digest))
                if overrule or before or not held or len(page) > 1:
                    queued.append((name, str(page[0].published or page[0].stated or ""), body))
            await connection.executemany(
                """INSERT INTO feed_pages VALUES (?, ?, '[]')
                   ON CONFLICT (page) DO UPDATE SET digest = excluded.digest""",
                seen,
            )
            await connection.executemany(
                "INSERT OR REPLACE INTO feed_queue VALUES (?, ?, ?)", queued
            )

    async def waiting(self) -> int:
        return int((await self._db.fetch("SELECT count(*) FROM feed_queue"))[0][0])

    async def newest(self, count: int) -> list[Page]:
        sql = "SELECT checks FROM feed_queue ORDER BY published DESC LIMIT ?"
        return [decode(Page, row[0]) for row in await self._db.fetch(sql, (count,))]

    async def make_room(self, pages: Sequence[Page]) -> None:
        """A page's claims may have changed places, and none must inherit another's details."""
        async with self._db.transaction() as connection:
            await connection.executemany(
                """DELETE FROM factchecks WHERE page = ? AND statement != ? AND (? OR
                   (SELECT json_array_length(indexed_as) > 1 FROM feed_pages WHERE page = ?))""",
                [
                    (page_of(check.url), check.statement, len(page) > 1, page_of(page[0].url))
                    for page in pages
                    for check in page
                ],
            )

    async def done(self, pages: Sequence[Page]) -> None:
        """These are indexed. Any other rulings that they used to have are withdrawn."""
        await self._keep({page_of(page[0].url): page for page in pages})

    async def names(self, after: str, count: int) -> list[str]:
        """Addresses as `page_of` gives them, in order."""
        sql = "SELECT page FROM feed_pages WHERE page > ? ORDER BY page LIMIT ?"
        return [row[0] for row in await self._db.fetch(sql, (after, count))]

    async def withdraw(self, names: Sequence[str]) -> None:
        async with self._db.transaction() as connection:
            await self._keep({name: [] for name in names})
            await connection.executemany("DELETE FROM feed_pages WHERE page = ?", zip(names))

    async def _keep(self, pages: Mapping[str, Page]) -> None:
        rows = [
            {"page": name, "kept": json.dumps([page_of(check.url) for check in page])}
            for name, page in pages.items()
        ]
        async with self._db.transaction() as connection:
            for sql in (
                """DELETE FROM factchecks WHERE page IN (
                       SELECT value FROM feed_pages, json_each(indexed_as) WHERE page = :page
                       EXCEPT SELECT value FROM json_each(:kept))""",
                "UPDATE feed_pages SET indexed_as = :kept WHERE page = :page",
                "DELETE FROM feed_queue WHERE page = :page",
            ):
                await connection.executemany(sql, rows)
