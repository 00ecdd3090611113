"""What a language model has replied, how often it was called, and which claims wait for it."""

import datetime as dt
from dataclasses import dataclass

from pipeline.types import Judgement, Verdict
from storage.cases import encoded
from storage.codec import decode
from storage.database import Database


class ModelReplies:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, digest: str) -> tuple[str, int] | None:
        """The reply, and the tokens that it cost."""
        sql = "SELECT body, tokens FROM model_replies WHERE digest = ?"
        row = await self._db.fetch_one(sql, (digest,))
        return (row[0], row[1]) if row else None

    async def add(
        self, digest: str, case: int | None, body: str, tokens: int, now: dt.datetime
    ) -> None:
        """Nothing is kept of a case that was erased while the model was at work."""
        await self._db.execute(
            """INSERT OR REPLACE INTO model_replies SELECT ?1, ?2, ?3, ?4, ?5
               WHERE ?2 IS NULL OR EXISTS (SELECT 1 FROM claims WHERE id = ?2)""",
            (digest, case, now.timestamp(), tokens, body),
        )

    async def spend(self, day: dt.date, most: int) -> bool:
        """Count a call before it is made. False where the day's are used up."""
        counted = await self._db.change(
            """INSERT INTO model_calls SELECT ?1, 1 WHERE ?2 > 0
               ON CONFLICT (day) DO UPDATE SET calls = calls + 1 WHERE calls < ?2""",
            (day.isoformat(), most),
        )
        return bool(counted)


@dataclass(frozen=True, slots=True)
class Referral:
    built_in: Judgement
    overruled: Verdict | None
    """The built-in verdict when the model last answered."""


class StoredReferrals:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def request(self, case: int, built_in: Judgement) -> None:
        await self._db.execute(
            """INSERT INTO referrals VALUES (?1, 1, ?2, NULL, NULL)
               ON CONFLICT (claim) DO UPDATE SET waiting = 1, built_in = ?2""",
            (case, encoded(built_in)),
        )

    async def retry(self, case: int, weighed: str) -> None:
        """Queue it again, unless the model has answered on this evidence."""
        await self._db.execute(
            "UPDATE referrals SET waiting = 1 WHERE claim = ? AND weighed IS NOT ?", (case, weighed)
        )

    async def drop(self, case: int) -> None:
        await self._db.execute("DELETE FROM referrals WHERE claim = ?", (case,))

    async def waiting(self, limit: int) -> list[int]:
        """Newest first: under a backlog, the cards that people are reading now matter most."""
        sql = "SELECT claim FROM referrals WHERE waiting ORDER BY claim DESC LIMIT ?"
        return [row[0] for row in await self._db.fetch(sql, (limit,))]

    async def get(self, case: int) -> Referral | None:
        sql = "SELECT built_in, overruled FROM referrals WHERE claim = ?"
        row = await self._db.fetch_one(sql, (case,))
        return Referral(decode(Judgement, row[0]), row[1] and Verdict(row[1])) if row else None

    async def answered(self, case: int, weighed: str, overruled: Verdict) -> None:
        await self._db.execute(
            "UPDATE referrals SET waiting = 0, weighed = ?, overruled = ? WHERE claim = ?",
            (weighed, overruled, case),
        )

    async def failed(self, case: int) -> None:
        await self._db.execute("UPDATE referrals SET waiting = 0 WHERE claim = ?", (case,))
