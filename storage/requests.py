"""Requests: the durable queue, and what each was found to claim."""

import datetime as dt
from dataclasses import dataclass

from storage.codec import decode, encode, moment
from storage.database import Database
from storage.limits import Limit, hashed
from storage.records import ParsedRequest, Request, Viewer


@dataclass(frozen=True, slots=True)
class Filed:
    id: int
    request: Request
    digest: str
    received: dt.datetime
    starts: int
    failures: int
    parsed: ParsedRequest | None
    message: str | None
    author_erased: bool = False
    """Its author erased their data while it waited."""


@dataclass(frozen=True, slots=True)
class Traffic:
    """The counts that decide whether one more request is let in."""

    waiting: int
    waiting_here: int
    waiting_own: int
    today_here: int
    last_minute: int
    """By this asker, anywhere."""
    latest: dt.datetime | None
    """This asker's latest request here."""


class Requests:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, request: Request, digest: str, now: dt.datetime, due: dt.datetime) -> None:
        await self._db.execute(
            """INSERT INTO requests
               (platform, key, place, asker, author, sender, post, private, digest, received, due,
                body)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                request.asker.person.platform,
                request.key,
                request.asker.place,
                request.asker.person.key,
                request.author and request.author.key,
                request.sender and request.sender.key,
                request.post,
                request.private,
                digest,
                now.timestamp(),
                due.timestamp(),
                encode(request),
            ),
        )

    async def find(self, platform: str, key: str) -> int | None:
        row = await self._db.fetch_one(
            "SELECT id FROM requests WHERE platform = ? AND key = ?", (platform, key)
        )
        return row[0] if row else None

    async def get(self, id: int) -> Filed | None:
        row = await self._db.fetch_one("SELECT * FROM requests WHERE id = ?", (id,))
        if row is None:
            return None
        return Filed(
            id,
            decode(Request, row["body"]),
            row["digest"],
            moment(row["received"]),
            row["starts"],
            row["failures"],
            decode(ParsedRequest, row["reading"]) if row["reading"] else None,
            row["message"],
            bool(row["author_erased"]),
        )

    async def traffic(self, asker: Viewer, now: dt.datetime) -> Traffic:
        """An erased request counts in `used_limits`, and not again where its card still stands."""
        [row] = await self._db.fetch(
            """SELECT
               (SELECT count(*) FROM requests WHERE due IS NOT NULL),
               (SELECT count(*) FROM requests INDEXED BY requests_waiting
                WHERE due IS NOT NULL AND place = :place),
               (SELECT count(*) FROM requests INDEXED BY requests_waiting
                WHERE due IS NOT NULL AND asker = :asker),
               (SELECT count(*) FROM requests WHERE place = :place AND received >= :midnight)
               - (SELECT count(*) FROM requests INDEXED BY requests_by_asker
                  WHERE asker = '' AND place = :place AND received >= :midnight)
               + (SELECT count(*) FROM used_limits
                  WHERE person = '' AND place = :place AND name = :quota AND until > :now),
               (SELECT count(*) FROM requests WHERE asker = :asker AND received > :now - 60),
               (SELECT max(received) FROM requests INDEXED BY requests_by_asker
                WHERE asker = :asker AND place = :place),
               (SELECT max(time) FROM used_limits
                WHERE person = :hashed AND place = :place AND name = :cooldown)""",
            {
                "place": asker.place,
                "asker": asker.person.key,
                "hashed": hashed(asker.person),
                "quota": Limit.QUOTA,
                "cooldown": Limit.COOLDOWN,
                "now": now.timestamp(),
                "midnight": now.timestamp() // 86400 * 86400,
            },
        )
        latest = max((moment(time) for time in (row[5], row[6]) if time), default=None)
        return Traffic(row[0], row[1], row[2], row[3], row[4], latest)

    async def quoted_since(self, asker: Viewer, card: int) -> bool:
        """Whether an open question of theirs there has had a passage, since that card."""
        row = await self._db.fetch_one(
            """SELECT 1 FROM requests INDEXED BY requests_by_asker WHERE asker = ? AND place = ?
               AND id > (SELECT request FROM cards WHERE id = ?)
               AND json_extract(reading, '$.quote') IS NOT NULL""",
            (asker.person.key, asker.place, card),
        )
        return row is not None

    async def waiting(self) -> int:
        [row] = await self._db.fetch("SELECT count(*) FROM requests WHERE due IS NOT NULL")
        return int(row[0])

    async def due(self, now: dt.datetime) -> list[tuple[int, str, str]]:
        """Each waiting request's id, place and asker, oldest first."""
        rows = await self._db.fetch(
            "SELECT id, place, asker FROM requests WHERE due <= ? ORDER BY due", (now.timestamp(),)
        )
        return sorted((id, place, asker) for id, place, asker in rows)

    async def start(self, id: int) -> None:
        await self._db.execute("UPDATE requests SET starts = starts + 1 WHERE id = ?", (id,))

    async def fail(self, id: int, retry: dt.datetime) -> None:
        await self._db.execute(
            "UPDATE requests SET failures = failures + 1, due = ? WHERE id = ?",
            (retry.timestamp(), id),
        )

    async def finish(self, id: int, parsed: ParsedRequest) -> None:
        await self._db.execute(
            "UPDATE requests SET due = NULL, reading = ? WHERE id = ?", (encode(parsed), id)
        )

    async def answered_in(self, id: int, message: str | None) -> None:
        await self._db.execute("UPDATE requests SET message = ? WHERE id = ?", (message, id))

    async def recall(self, digest: str, since: dt.datetime) -> ParsedRequest | None:
        """What the same content was lately found to claim."""
        row = await self._db.fetch_one(
            "SELECT body FROM readings WHERE digest = ? AND time >= ?", (digest, since.timestamp())
        )
        return decode(ParsedRequest, row[0]) if row else None

    async def remember(self, digest: str, parsed: ParsedRequest, now: dt.datetime) -> None:
        await self._db.execute(
            "INSERT OR REPLACE INTO readings VALUES (?, ?, ?)",
            (digest, now.timestamp(), encode(parsed)),
        )
