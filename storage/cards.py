"""Cards: one request's asking of one claim, and who may see it."""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.types import Claim, Judgement, Rating
from storage.cases import Prose
from storage.codec import decode, encode, moment
from storage.database import Database, Row
from storage.publishing import ALLOWED, Addresses
from storage.records import Cause, Override, Viewer


@dataclass(frozen=True, slots=True)
class StoredCard:
    id: int
    case: int
    claim: Claim
    place: str
    channel: str | None
    private: bool
    author: str | None
    asked: dt.datetime
    legitimacy: float | None
    verdicts: tuple[tuple[dt.datetime, Cause, Judgement], ...]
    due: dt.datetime | None
    prose: Prose | None
    override: Override | None
    approved: Rating | None = None
    """The bot's rating, if a person has approved it here and it has not changed since."""
    page: str | None = None
    """The random address of its web page."""
    step: int = 0
    """How many of its case's steps are done."""
    struck: int = 0
    """How many sources a person has struck from its evidence."""


_CARDS = """FROM cards JOIN requests ON requests.id = cards.request
            JOIN claims ON claims.id = cards.claim"""
# JSON would round a time to 15 digits, and times are compared.
_SELECT = f"""
    SELECT cards.*, requests.place, private, author, received, claims.body, prose, step,
           CASE WHEN private OR claims.public THEN claims.due END AS due,
           CASE WHEN {ALLOWED} THEN cards.page END AS address,
           overrides.body AS override, json_extract(requests.body, '$.channel') AS channel,
           (SELECT rating FROM approvals
            WHERE approvals.claim = cards.claim AND approvals.place = requests.place) AS approved,
           (SELECT json_array_length(strikes.body, '$.lines') FROM strikes
            WHERE strikes.claim = cards.claim) AS struck,
           (SELECT json_group_array(json_array(id, printf('%.6f', time), cause, judgement))
            FROM verdicts
            WHERE verdicts.claim = cards.claim AND verdicts.id >= cards.since
            AND (verdicts.id = cards.since OR requests.private OR NOT verdicts.private)
           ) AS verdicts
    {_CARDS} LEFT JOIN overrides
    ON overrides.claim = cards.claim AND overrides.place = requests.place"""
# Direct messages share a place, but every one of them is private.
_PUBLIC_HERE = "(requests.place = :place AND NOT private)"


class StoredCards:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(
        self, request: int, case: int, legitimacy: float | None, now: dt.datetime
    ) -> None:
        async with self._db.transaction():
            added = await self._db.change(
                """INSERT INTO cards (request, claim, since, legitimacy)
                   VALUES (?1, ?2, (SELECT verdict FROM claims WHERE id = ?2), ?3)
                   ON CONFLICT DO NOTHING""",
                (request, case, legitimacy),
            )
            if added:
                await Addresses(self._db).give(request, case)
            await self._db.execute(
                "UPDATE claims SET asked = ? WHERE id = ?", (now.timestamp(), case)
            )

    async def get(self, id: int) -> StoredCard | None:
        return next(iter(await self._where("cards.id = :id", id=id)), None)

    async def by_ids(self, ids: Sequence[int]) -> list[StoredCard]:
        """In the order given."""
        listed = "cards.id IN (SELECT value FROM json_each(:ids))"
        found = {card.id: card for card in await self._where(listed, ids=json.dumps(ids))}
        return [found[id] for id in ids if id in found]

    async def visible(self, id: int, viewer: Viewer) -> StoredCard | None:
        """A card can be seen in its server, by its asker, and by those who follow it."""
        found = await self._where(
            f"""cards.id = :id AND ({_PUBLIC_HERE} OR asker = :person OR EXISTS (
                SELECT 1 FROM subscriptions WHERE card = :id AND route = 'dm' AND owner = :person
            ))""",
            id=id if 0 < id < 2**63 else 0,
            place=viewer.place,
            person=viewer.person.key,
        )
        return next(iter(found), None)

    async def of_request(self, request: int) -> list[StoredCard]:
        return await self._where("cards.request = :request ORDER BY cards.id", request=request)

    async def search(
        self, viewer: Viewer, words: Sequence[str], mine: bool, limit: int, offset: int = 0
    ) -> list[StoredCard]:
        """The latest card of each claim with all the words: the server's, or the viewer's own."""
        own = "asker = :person" + (f" AND {_PUBLIC_HERE}" if viewer.server else "")
        return await self._where(
            f"""cards.id IN (
                SELECT max(cards.id) {_CARDS}
                WHERE {own if mine or not viewer.server else _PUBLIC_HERE}
                AND NOT EXISTS (SELECT 1 FROM json_each(:words) WHERE NOT instr(folded, value))
                GROUP BY cards.claim ORDER BY 1 DESC LIMIT :limit OFFSET :offset
            ) ORDER BY cards.id DESC""",
            place=viewer.place,
            person=viewer.person.key,
            words=json.dumps([word.casefold() for word in words]),
            offset=offset,
            limit=limit,
        )

    async def page(
        self, after: int, since: dt.datetime | None, server: str | None, private: bool, limit: int
    ) -> list[StoredCard]:
        return await self._where(
            """cards.id > :after AND received >= :since AND private <= :private
               AND (:server IS NULL OR requests.place = requests.platform || ':' || :server)
               ORDER BY cards.id LIMIT :limit""",
            after=after,
            since=since.timestamp() if since else 0,
            server=server,
            private=private,
            limit=limit,
        )

    async def override(self, case: int, place: str, override: Override | None) -> None:
        if override is None:
            sql = "DELETE FROM overrides WHERE claim = ? AND place = ?"
            await self._db.execute(sql, (case, place))
            return
        await self._db.execute(
            "INSERT OR REPLACE INTO overrides VALUES (?, ?, ?, ?)",
            (case, place, override.rating and override.rating.confidence, encode(override)),
        )

    async def approve(self, case: int, place: str, rating: Rating | None) -> None:
        """None takes an approval back. A trigger does that when the rating changes."""
        if rating is None:
            sql = "DELETE FROM approvals WHERE claim = ? AND place = ?"
            await self._db.execute(sql, (case, place))
            return
        await self._db.execute("REPLACE INTO approvals VALUES (?, ?, ?)", (case, place, rating))

    async def _where(self, condition: str, **params: object) -> list[StoredCard]:
        return [_card(row) for row in await self._db.fetch(f"{_SELECT} WHERE {condition}", params)]


def _card(row: Row) -> StoredCard:
    return StoredCard(
        row["id"],
        row["claim"],
        decode(Claim, row["body"]),
        row["place"],
        row["channel"],
        bool(row["private"]),
        row["author"],
        moment(row["received"]),
        row["legitimacy"],
        tuple(
            (moment(float(time)), Cause(cause), decode(Judgement, judgement))
            for _, time, cause, judgement in sorted(json.loads(row["verdicts"]))
        ),
        moment(row["due"]) if row["due"] else None,
        decode(Prose, row["prose"]) if row["prose"] else None,
        decode(Override, row["override"]) if row["override"] else None,
        Rating(row["approved"]) if row["approved"] else None,
        row["address"],
        row["step"],
        row["struck"] or 0,
    )
