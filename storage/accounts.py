"""Official accounts: the imported directory, Wikidata's answers, and which are being polled."""

import datetime as dt
import json
from collections.abc import Iterable
from dataclasses import asdict

from pipeline.types import Account
from storage.database import Database


class Accounts:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, accounts: Iterable[Account]) -> int:
        """Store all of them or none, and say how many were new or changed."""
        rows = [(a.platform, a.handle, a.name, json.dumps(a.aliases), a.wikidata) for a in accounts]
        async with self._db.transaction() as connection:
            cursor = await connection.executemany(
                """INSERT INTO accounts VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (platform, handle) DO UPDATE
                   SET name = excluded.name, aliases = excluded.aliases,
                       wikidata = excluded.wikidata
                   WHERE (name, aliases, wikidata)
                     IS NOT (excluded.name, excluded.aliases, excluded.wikidata)""",
                rows,
            )
            return max(cursor.rowcount, 0)

    async def all(self) -> tuple[Account, ...]:
        rows = await self._db.fetch("SELECT * FROM accounts ORDER BY rowid")
        return tuple(
            Account(name, platform, handle, tuple(json.loads(aliases)), wikidata)
            for platform, handle, name, aliases, wikidata in rows
        )

    async def looked_up(self, name: str, since: dt.datetime) -> tuple[Account, ...] | None:
        """What Wikidata said of a name; None where it has not been asked since then."""
        row = await self._db.fetch_one(
            "SELECT accounts FROM account_lookups WHERE name = ? AND time >= ?",
            (name.casefold(), since.timestamp()),
        )
        if row is None:
            return None
        return tuple(Account(**a | {"aliases": tuple(a["aliases"])}) for a in json.loads(row[0]))

    async def remember(self, name: str, accounts: Iterable[Account], now: dt.datetime) -> None:
        await self._db.execute(
            "INSERT OR REPLACE INTO account_lookups VALUES (?, ?, ?)",
            (name.casefold(), json.dumps([asdict(a) for a in accounts]), now.timestamp()),
        )

    async def forget_lookups(self, before: dt.datetime) -> None:
        await self._db.execute("DELETE FROM account_lookups WHERE time < ?", (before.timestamp(),))

    async def watch(self, accounts: Iterable[Account], until: dt.datetime) -> None:
        async with self._db.transaction() as connection:
            await connection.executemany(
                """INSERT INTO watched_accounts (platform, handle, name, until) VALUES (?, ?, ?, ?)
                   ON CONFLICT (platform, handle) DO UPDATE
                   SET until = max(until, excluded.until)""",
                [(a.platform, a.handle, a.name, until.timestamp()) for a in accounts],
            )

    async def watched(self, now: dt.datetime) -> list[Account]:
        """The accounts of entities in open checks, the longest unread first."""
        rows = await self._db.fetch(
            "SELECT name, platform, handle FROM watched_accounts WHERE until >= ? ORDER BY polled",
            (now.timestamp(),),
        )
        return [Account(*row) for row in rows]

    async def unwatch(self, before: dt.datetime) -> None:
        await self._db.execute(
            "DELETE FROM watched_accounts WHERE until < ?", (before.timestamp(),)
        )

    async def progress(self, account: Account) -> tuple[dt.datetime | None, str | None]:
        """When an account was last polled, and its cursor."""
        row = await self._db.fetch_one(
            "SELECT polled, cursor FROM watched_accounts WHERE platform = ? AND handle = ?",
            (account.platform, account.handle),
        )
        if row is None or row[0] is None:
            return None, None
        return dt.datetime.fromtimestamp(row[0], dt.UTC), row[1]

    async def polled(self, account: Account, cursor: str | None, now: dt.datetime) -> None:
        await self._db.execute(
            "UPDATE watched_accounts SET polled = ?, cursor = ? WHERE platform = ? AND handle = ?",
            (now.timestamp(), cursor, account.platform, account.handle),
        )
