"""Published fact-checks, searchable by words and by meaning, and each speaker's record."""

import asyncio
import datetime as dt
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from pipeline.types import FactCheck, Rating
from storage.database import Database, Row
from storage.vectors import Floats, Signatures, unpacked

SHORTLIST = 256
"""How many full vectors a search by meaning reads."""
POSTINGS = 6000
"""How many (word, fact-check) pairs a search by words ranks, whatever the size of the index."""
_PAGE = 10_000
_COLUMNS = (
    "url, statement, rating, ruling, speaker, stated, published, title, text, publisher, "
    "paraphrased, label"
)


@dataclass(frozen=True, slots=True)
class Entry:
    check: FactCheck
    vector: int
    signature: bytes
    topic: str


@dataclass(frozen=True, slots=True)
class Ruling:
    """One rated statement in a speaker's record."""

    published: dt.date
    rating: Rating
    topic: str
    statement: str
    url: str


@dataclass(frozen=True, slots=True)
class Totals:
    """Eq. 1's inputs, in the order that `legitimacy` takes them."""

    total: float
    count: int
    overall_mean: float


def page_of(url: str) -> str:
    """What two spellings of one fact-check's address have in common."""
    return re.sub(r"^https?://(?:www\.)?", "", url.strip(), flags=re.IGNORECASE).rstrip("/")


class FactChecks:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._signatures = Signatures()
        self._loading = asyncio.Lock()

    async def put(self, entries: Sequence[Entry]) -> None:
        """Add or replace, all at once."""
        pages = ([page_of(entry.check.url)] for entry in entries)
        async with self._db.transaction() as connection:
            await connection.executemany("DELETE FROM factchecks WHERE page = ?", pages)
            await connection.executemany(
                f"INSERT INTO factchecks (page, vector, signature, topic, confidence, {_COLUMNS}) "
                f"VALUES ({','.join('?' * 17)})",
                map(_row, entries),
            )

    async def by_urls(self, urls: Sequence[str]) -> dict[str, FactCheck]:
        """The stored checks among these, by `page_of` their address."""
        rows = await self._db.fetch(
            f"SELECT page, {_COLUMNS} FROM factchecks "
            "WHERE page IN (SELECT value FROM json_each(?))",
            [json.dumps([page_of(url) for url in urls])],
        )
        return {row["page"]: _check(row) for row in rows}

    async def by_ids(self, ids: Sequence[int]) -> list[FactCheck]:
        rows = await self._db.fetch(
            f"SELECT {_COLUMNS} FROM json_each(?) AS j "
            "JOIN factchecks f ON f.id = j.value ORDER BY j.key",
            [json.dumps(ids)],
        )
        return [_check(row) for row in rows]

    async def unrated(self) -> list[tuple[int, str]]:
        """The id and label of each check that has no rating."""
        rows = await self._db.fetch("SELECT id, ruling FROM factchecks WHERE rating IS NULL")
        return [(id, ruling) for id, ruling in rows]

    async def count(self) -> int:
        return int((await self._db.fetch("SELECT count(*) FROM factchecks"))[0][0])

    async def revision(self) -> int:
        return int((await self._db.fetch("SELECT coalesce(max(id), 0) FROM factchecks"))[0][0])

    async def since(self, revision: int, limit: int) -> list[tuple[int, FactCheck, Floats]]:
        rows = await self._db.fetch(
            f"SELECT f.id, v.vector, {_COLUMNS} FROM factchecks f "
            "JOIN vectors v ON v.id = f.vector WHERE f.id > ? ORDER BY f.id LIMIT ?",
            [revision, limit],
        )
        return [(row["id"], _check(row), unpacked([row["vector"]])[0]) for row in rows]

    async def refresh(self) -> None:
        """Load the signatures that were added since the last call, by any process."""
        async with self._loading:
            while rows := await self._db.fetch(
                "SELECT id, coalesce(CAST(julianday(published) - 1721424 AS INTEGER), 0), "
                "signature FROM factchecks WHERE id > ? ORDER BY id LIMIT ?",
                [self._signatures.last_id, _PAGE],
            ):
                self._signatures = await asyncio.to_thread(self._signatures.extended, rows)

    async def by_meaning(self, vector: Floats, count: int, as_of: dt.date) -> list[int]:
        """Ids by falling cosine. Checks published after `as_of` are hidden."""
        await self.refresh()
        shortlist = await asyncio.to_thread(
            self._signatures.nearest, vector, SHORTLIST, as_of.toordinal()
        )
        rows = await self._db.fetch(
            "SELECT f.id, v.vector FROM factchecks f JOIN vectors v ON v.id = f.vector "
            "WHERE f.id IN (SELECT value FROM json_each(?)) ORDER BY f.id",
            [json.dumps(shortlist)],
        )
        if not rows:
            return []
        cosines = (unpacked([row[1] for row in rows]) * vector).sum(axis=1)
        return [rows[index][0] for index in (-cosines).argsort(kind="stable")[:count]]

    async def by_words(self, words: Sequence[str], count: int, as_of: dt.date) -> list[int]:
        """Ids by BM25 over the rarest of the words, which carry nearly all of the score."""
        phrases = ['"' + word.replace('"', '""') + '"' for word in dict.fromkeys(words)]
        counted = await self._db.fetch(
            "SELECT value, (SELECT count(*) FROM (SELECT 1 FROM factcheck_words "
            "WHERE factcheck_words MATCH value LIMIT ?)) AS n FROM json_each(?) ORDER BY n",
            [POSTINGS // 2, json.dumps(phrases)],
        )
        spent = accumulate(row["n"] for row in counted)
        rare = [
            row["value"]
            for row, postings in zip(counted, spent, strict=True)
            if 0 < row["n"] < POSTINGS // 2 and postings <= POSTINGS
        ]
        if not rare:
            return []
        rows = await self._db.fetch(
            "SELECT w.rowid FROM factcheck_words(:query) AS w WHERE :as_of = :never OR "
            "(SELECT coalesce(published, '') FROM factchecks WHERE id = w.rowid) <= :as_of "
            "ORDER BY bm25(factcheck_words), w.rowid LIMIT :count",
            {
                "query": " OR ".join(rare),
                "as_of": as_of.isoformat(),
                "never": dt.date.max.isoformat(),
                "count": count,
            },
        )
        return [row[0] for row in rows]

    async def record(self, speaker: str, as_of: dt.date) -> list[Ruling]:
        rows = await self._db.fetch(
            "SELECT published, rating, topic, statement, url FROM factchecks "
            "WHERE speaker = ? AND published <= ? AND confidence IS NOT NULL ORDER BY published",
            [speaker, as_of.isoformat()],
        )
        return [Ruling(dt.date.fromisoformat(day), Rating(r), *rest) for day, r, *rest in rows]

    async def totals(self, speaker: str, topic: str | None, as_of: dt.date) -> Totals:
        [(total, count, mean)] = await self._db.fetch(
            "SELECT total(confidence), count(confidence), (SELECT coalesce(sum(total) / "
            "sum(count), 50) FROM ruling_totals WHERE published <= :as_of) FROM factchecks "
            "WHERE speaker = :speaker AND published <= :as_of AND topic = coalesce(:topic, topic)",
            {"speaker": speaker, "topic": topic, "as_of": as_of.isoformat()},
        )
        return Totals(total, count, mean)

    async def speakers(self, part: str, count: int) -> list[str]:
        """Names that contain `part`: the exact one first, then the most often rated."""
        rows = await self._db.fetch(
            "SELECT speaker FROM factchecks WHERE instr(lower(speaker), lower(:part)) "
            "AND confidence IS NOT NULL GROUP BY speaker "
            "ORDER BY speaker = :part DESC, count(*) DESC LIMIT :count",
            {"part": part, "count": count},
        )
        return [row[0] for row in rows]


def _row(entry: Entry) -> tuple[object, ...]:
    check = entry.check
    # The shipped paraphrases are famous for being false, so they are no sample of anyone's record.
    counted = check.rating if check.published and not check.paraphrased else None
    return (
        *(page_of(check.url), entry.vector, entry.signature, entry.topic),
        counted and counted.confidence,
        *(check.url, check.statement, check.rating, check.ruling, check.speaker),
        *(day and day.isoformat() for day in (check.stated, check.published)),
        *(check.title, check.text, check.publisher, check.paraphrased, check.label),
    )


def _check(row: Row) -> FactCheck:
    return FactCheck(
        url=row["url"],
        statement=row["statement"],
        rating=row["rating"] and Rating(row["rating"]),
        ruling=row["ruling"],
        speaker=row["speaker"],
        stated=row["stated"] and dt.date.fromisoformat(row["stated"]),
        published=row["published"] and dt.date.fromisoformat(row["published"]),
        title=row["title"],
        text=row["text"],
        publisher=row["publisher"],
        paraphrased=bool(row["paraphrased"]),
        label=row["label"],
    )
