"""Cases: a claim with its evidence, its verdicts and its due times."""

import datetime as dt
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pipeline.types import Claim, Judgement, Line, Post, Report, Verdict
from storage.codec import decode, encode, moment, seconds
from storage.database import Database, Row
from storage.records import Cause


@dataclass(frozen=True, slots=True)
class Finding:
    """A judgement, with enough of its grounds to tell later whether anything is new."""

    judgement: Judgement
    compared: str
    """A digest of the fact-checks that the claim was compared with."""
    weighed: str = ""
    """A digest of all the evidence. Empty where a ruling made it needless."""
    reports: tuple[Report, ...] = ()
    quoted: tuple[Post, ...] = ()
    """Official posts that this look newly quotes."""


@dataclass(frozen=True, slots=True)
class Strikes:
    """What one place has struck from a claim's evidence."""

    place: str
    lines: tuple[Line, ...] = ()
    reports: tuple[Report, ...] = ()
    """What they took out, kept so that it can be put back."""


@dataclass(frozen=True, slots=True)
class Subject:
    """What is worked out once about a claim, so that later looks need no model."""

    claim: Claim
    topic: str
    vector: bytes
    legitimacy: float
    strikes: Strikes | None = None
    """Only where the case is one place's own copy."""


@dataclass(frozen=True, slots=True)
class Case:
    id: int
    key: str
    subject: Subject
    finding: Finding
    looked: dt.datetime
    opened: dt.datetime
    step: int
    due: dt.datetime | None
    reopened: int
    public: bool = False
    """Whether anyone has asked in public during this round of steps."""
    family: str | None = None
    """The key that it has while it is recent, which its repeats of every date share."""
    attempts: int = 0
    """How often the look that is due has been started."""


@dataclass(frozen=True, slots=True)
class Prose:
    whats_true: tuple[Line, ...]
    whats_false: tuple[Line, ...]


_CASE = """SELECT claims.*, time, judgement, reports, strikes.body AS struck FROM claims
           JOIN verdicts ON verdicts.id = claims.verdict
           JOIN evidence ON evidence.claim = claims.id
           LEFT JOIN strikes ON strikes.claim = claims.id"""


class Cases:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, id: int) -> Case | None:
        row = await self._db.fetch_one(f"{_CASE} WHERE claims.id = ?", (id,))
        return _case(row) if row else None

    async def find(self, key: str) -> Case | None:
        row = await self._db.fetch_one(f"{_CASE} WHERE key = ?", (key,))
        return _case(row) if row else None

    async def open(self, key: str, subject: Subject, now: dt.datetime) -> int:
        """Begin a round of steps, for a new claim or an old one. `record` must follow at once."""
        async with self._db.transaction():
            await self._db.execute(
                """INSERT INTO claims (key, asked, opened, step, topic, legitimacy, folded, body,
                                       compared, weighed, vector)
                   VALUES (?1, ?2, ?2, 0, ?3, ?4, ?5, ?6, '', '', ?7) ON CONFLICT (key)
                   DO UPDATE SET asked = ?2, opened = ?2, step = 0, body = ?6, public = 0""",
                (
                    key,
                    now.timestamp(),
                    subject.topic,
                    subject.legitimacy,
                    subject.claim.text.casefold(),
                    encode(subject.claim),
                    subject.vector,
                ),
            )
            [row] = await self._db.fetch("SELECT id FROM claims WHERE key = ?", (key,))
        return int(row[0])

    async def make_public(self, id: int, now: dt.datetime, due: dt.datetime) -> None:
        """Count the steps from now, with the present verdict as the first."""
        await self._db.execute(
            "UPDATE claims SET public = 1, opened = ?, step = 1, due = ? WHERE id = ?",
            (now.timestamp(), due.timestamp(), id),
        )

    async def join_family(self, id: int, family: str) -> bool:
        """True where it thereby takes on a moderator's word."""
        async with self._db.transaction():
            await self._db.execute("UPDATE claims SET family = ? WHERE id = ?", (family, id))
            taken = await self._db.change(
                """INSERT OR IGNORE INTO overrides SELECT ?1, place, recorded, body FROM overrides
                   WHERE claim IN (SELECT id FROM claims WHERE family = ?2 OR key = ?2)
                   ORDER BY json_extract(body, '$.time') DESC""",
                (id, family),
            )
        return bool(taken)

    async def without_family(self) -> list[tuple[int, Claim, dt.datetime]]:
        """Each with when it was opened. The latest corrected come first, for the rest to follow."""
        rows = await self._db.fetch(
            """SELECT id, body, opened FROM claims WHERE family IS NULL ORDER BY (
                   SELECT max(json_extract(overrides.body, '$.time')) FROM overrides
                   WHERE claim = claims.id) DESC"""
        )
        return [(id, decode(Claim, body), moment(opened)) for id, body, opened in rows]

    async def family_of(self, id: int) -> list[int]:
        """The case, and those of the same claim as made on other dates."""
        rows = await self._db.fetch(
            """SELECT kin.id FROM claims JOIN claims AS kin
               ON kin.family = coalesce(claims.family, claims.key)
               OR kin.key = coalesce(claims.family, claims.key) OR kin.id = claims.id
               WHERE claims.id = ?""",
            (id,),
        )
        return [row[0] for row in rows]

    async def drop_unasked(self, ids: Collection[int], *, keep_corrected: bool) -> None:
        """Delete those of these cases that no card shows."""
        await self._db.execute(
            """DELETE FROM claims WHERE id IN (SELECT value FROM json_each(?))
               AND NOT EXISTS (SELECT 1 FROM cards WHERE claim = claims.id)
               AND NOT (? AND EXISTS (SELECT 1 FROM overrides WHERE claim = claims.id))""",
            (json.dumps(list(ids)), keep_corrected),
        )

    async def record(
        self, id: int, finding: Finding, cause: Cause, now: dt.datetime, *, private: bool = False
    ) -> None:
        """A `private` verdict is left off the public cards that were made before it."""
        judgement = finding.judgement
        recorded = (
            None if judgement.verdict is Verdict.UNVERIFIED else judgement.evidence_confidence
        )
        async with self._db.transaction() as connection:
            await self._db.execute(
                "INSERT INTO verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (id, now.timestamp(), cause, recorded, encoded(judgement), private),
            )
            await self._db.execute(
                """UPDATE claims SET verdict = last_insert_rowid(), compared = ?, weighed = ?
                   WHERE id = ?""",
                (finding.compared, finding.weighed, id),
            )
            await self._keep(id, finding.reports)
            if finding.quoted:
                await connection.executemany(
                    "INSERT OR IGNORE INTO quotations VALUES (?, ?, ?)",
                    [(f"{post.platform}:{post.id}", id, post.url) for post in finding.quoted],
                )

    async def revise(self, id: int, finding: Finding) -> None:
        """The latest verdict, on other grounds. What a history recorded of it stays."""
        async with self._db.transaction():
            await self._db.execute(
                """UPDATE verdicts SET judgement = ?
                   WHERE id = (SELECT verdict FROM claims WHERE id = ?)""",
                (encoded(finding.judgement), id),
            )
            await self._keep(id, finding.reports)

    async def _keep(self, id: int, reports: tuple[Report, ...]) -> None:
        await self._db.execute(
            "INSERT OR REPLACE INTO evidence VALUES (?, ?)",
            (id, encode(reports, tuple[Report, ...])),
        )

    async def schedule(self, id: int, step: int, due: dt.datetime | None) -> None:
        await self._db.execute(
            "UPDATE claims SET step = ?, due = ? WHERE id = ?", (step, seconds(due), id)
        )

    async def set_attempts(self, id: int, attempts: int) -> None:
        await self._db.execute("UPDATE claims SET attempts = ? WHERE id = ?", (attempts, id))

    async def due(self, now: dt.datetime, limit: int) -> list[tuple[int, str]]:
        """The id and key of cases that a step or a ruling calls for."""
        rows = await self._db.fetch(
            """SELECT * FROM (SELECT id, key FROM claims WHERE due <= ?1 ORDER BY due LIMIT ?2)
               UNION ALL
               SELECT * FROM (SELECT id, key FROM claims WHERE reopened > 0 LIMIT ?2)""",
            (now.timestamp(), limit),
        )
        return list(dict.fromkeys((id, key) for id, key in rows))

    async def open_count(self) -> int:
        [row] = await self._db.fetch("SELECT count(*) FROM claims WHERE due IS NOT NULL")
        return int(row[0])

    async def vectors(self, since: dt.datetime, after: int, limit: int) -> dict[int, bytes]:
        """A page of the claims asked since then, by rising id."""
        rows = await self._db.fetch(
            "SELECT id, vector FROM claims WHERE id > ? AND +asked >= ? ORDER BY id LIMIT ?",
            (after, since.timestamp(), limit),
        )
        return {row[0]: row[1] for row in rows}

    async def reopen(self, ids: Collection[int]) -> None:
        await self._db.execute(
            """UPDATE claims SET reopened = reopened + 1
               WHERE id IN (SELECT value FROM json_each(?))""",
            (json.dumps(list(ids)),),
        )

    async def rechecked(self, case: Case, compared: str) -> None:
        """Subtracts, so that a ruling that came during the recheck is still waiting after it."""
        await self._db.execute(
            "UPDATE claims SET reopened = reopened - ?, compared = ? WHERE id = ?",
            (case.reopened, compared, case.id),
        )

    async def set_prose(self, id: int, prose: Prose | None, *, wanted: bool = False) -> None:
        await self._db.execute(
            "UPDATE claims SET prose = ?, unwritten = ? WHERE id = ?",
            (prose and encode(prose), wanted, id),
        )

    async def unwritten(self, limit: int) -> list[int]:
        """Newest first: under a backlog, the cards that people are reading now matter most."""
        rows = await self._db.fetch(
            "SELECT id FROM claims WHERE unwritten ORDER BY id DESC LIMIT ?", (limit,)
        )
        return [row[0] for row in rows]

    async def strike(self, platform: str, posts: Sequence[str]) -> set[int]:
        """Take deleted posts out of every verdict that quotes them, and give those cases."""
        chosen = "FROM quotations WHERE post IN (SELECT ? || value FROM json_each(?))"
        params = (f"{platform}:", json.dumps(posts))
        async with self._db.transaction():
            quotations = await self._db.fetch(f"SELECT claim, url {chosen}", params)
            await self._db.execute(f"DELETE {chosen}", params)
            for claim, url in quotations:
                await self.set_prose(claim, None)
                for id, text in await self._db.fetch(
                    "SELECT id, judgement FROM verdicts WHERE claim = ?", (claim,)
                ):
                    await self._db.execute(
                        "UPDATE verdicts SET judgement = ? WHERE id = ?",
                        (encode(_without(decode(Judgement, text), url)), id),
                    )
        return {claim for claim, _ in quotations}


def encoded(judgement: Judgement) -> str:
    """The articles are in the index, and a verdict is read far more often than they are."""
    matches = tuple(replace(m, check=replace(m.check, text=None)) for m in judgement.matches)
    return encode(replace(judgement, matches=matches))


def _without(judgement: Judgement, url: str) -> Judgement:
    whats_true, whats_false, official = (
        tuple(line for line in lines if line.url != url)
        for lines in (judgement.whats_true, judgement.whats_false, judgement.official)
    )
    passages = tuple(passage for passage in judgement.passages if passage.line.url != url)
    return replace(
        judgement,
        whats_true=whats_true,
        whats_false=whats_false,
        official=official,
        passages=passages,
    )


def _case(row: Row) -> Case:
    return Case(
        row["id"],
        row["key"],
        Subject(
            decode(Claim, row["body"]),
            row["topic"],
            row["vector"],
            row["legitimacy"],
            decode(Strikes, row["struck"]) if row["struck"] else None,
        ),
        Finding(
            decode(Judgement, row["judgement"]),
            row["compared"],
            row["weighed"],
            decode(tuple[Report, ...], row["reports"]),
        ),
        moment(row["time"]),
        moment(row["opened"]),
        row["step"],
        moment(row["due"]) if row["due"] else None,
        row["reopened"],
        bool(row["public"]),
        row["family"],
        row["attempts"],
    )
