"""Ex-Source's histories for members and sites. Triggers keep the running sums."""

import datetime as dt
from dataclasses import dataclass

from pipeline.types import NEUTRAL
from storage.codec import moment
from storage.database import Database
from storage.records import Entry

SITES = "sites"

_CONFIDENCE = """iif(
    EXISTS (SELECT 1 FROM overrides WHERE overrides.claim = :case AND place = {pool}),
    (SELECT recorded FROM overrides WHERE overrides.claim = :case AND place = {pool}),
    (SELECT recorded FROM claims JOIN verdicts ON verdicts.id = verdict WHERE claims.id = :case)
)"""
"""A moderator's word in their own server, and elsewhere the latest verdict."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """A person's key, or a site."""
    pool: str
    """The place of a member, or `SITES`. Eq. 1's overall mean is taken within it."""


@dataclass(frozen=True, slots=True)
class Sums:
    by_topic: dict[str, tuple[float, int]]
    """A total and a count for each topic, and for all of them under ""."""
    overall_mean: float


class StoredHistories:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, source: Source, post: str, case: int, now: dt.datetime) -> None:
        """A post that is already in the history stays as it is."""
        await self._db.execute(
            f"""INSERT INTO history
                SELECT :source, :pool, :post, id, :now, topic, {_CONFIDENCE.format(pool=":pool")}
                FROM claims WHERE id = :case ON CONFLICT DO NOTHING""",
            {
                "source": source.name,
                "pool": source.pool,
                "post": post,
                "case": case,
                "now": now.timestamp(),
            },
        )

    async def correct(self, case: int) -> None:
        """Bring every entry for this case into line with its verdict."""
        await self._db.execute(
            f"""UPDATE history SET confidence = {_CONFIDENCE.format(pool="history.pool")}
                WHERE claim = :case""",
            {"case": case},
        )

    async def sums(self, source: Source, without: str | None = None) -> Sums:
        """`without` leaves one post out of the totals, so that it is no witness for itself."""
        rows = await self._db.fetch(
            """SELECT source, topic, total - coalesce(own, 0), count - (own IS NOT NULL)
               FROM standings LEFT JOIN (
                   SELECT topic AS own_topic, confidence AS own FROM history
                   WHERE source = ?1 AND pool = ?2 AND post = ?3
               ) ON topic IN ('', own_topic)
               WHERE source IN (?1, '') AND pool = ?2""",
            (source.name, source.pool, without),
        )
        mean = next((total / n for name, _, total, n in rows if n and not name), NEUTRAL)
        return Sums({topic: (total, n) for name, topic, total, n in rows if n and name}, mean)

    async def entries(self, source: Source, limit: int) -> list[Entry]:
        """The latest that count, oldest first."""
        rows = await self._db.fetch(
            """SELECT time, confidence, coalesce(json_extract(body, '$.text'), ''), history.topic
               FROM history LEFT JOIN claims ON claims.id = claim
               WHERE source = ? AND pool = ? AND confidence IS NOT NULL
               ORDER BY time DESC, history.rowid DESC LIMIT ?""",
            (source.name, source.pool, limit),
        )
        return [Entry(moment(time), *rest) for time, *rest in reversed(rows)]

    async def consent(self, source: Source) -> bool | None:
        """True for a member who joined, False for one who left, None for one who did neither."""
        row = await self._db.fetch_one(
            "SELECT joined FROM consents WHERE source = ? AND pool = ?", (source.name, source.pool)
        )
        return bool(row[0]) if row else None

    async def set_consent(self, source: Source, joined: bool, now: dt.datetime) -> None:
        """Leaving erases the history, and its mark on the member's cards."""
        key = (source.name, source.pool)
        async with self._db.transaction():
            await self._db.execute(
                "REPLACE INTO consents VALUES (?, ?, ?, ?)", (*key, joined, now.timestamp())
            )
            if not joined:
                await self._db.execute("DELETE FROM history WHERE source = ? AND pool = ?", key)
                await self._db.execute(
                    """UPDATE cards SET legitimacy = NULL
                       WHERE request IN (SELECT id FROM requests WHERE author = ? AND place = ?)""",
                    key,
                )
