"""Everything that the bot says on X, from draft to sent. Reviewing needs no keys to X."""

import datetime as dt
import json
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from pipeline.types import Rating
from storage.database import Database, Row

GOODBYE = "goodbye"
"""Starts the key of a draft that must leave no trace of its recipient."""


class Kind(StrEnum):
    REPLY = "reply"
    DM = "dm"
    POST = "post"


class State(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    SENDING = "sending"
    """Handed to X with no answer yet, so it may or may not have arrived."""
    SENT = "sent"
    REJECTED = "rejected"
    DROPPED = "dropped"
    """Refused by X, expired, outdated or stopped by its recipient; `outcome` says which."""
    DRY_RUN = "dry-run"


@dataclass(frozen=True, slots=True)
class Draft:
    key: str
    """What makes it unique: a second draft with the same key is ignored."""
    kind: Kind
    text: str
    state: State
    created: dt.datetime
    claim: str = ""
    person: str | None = None
    mention: str | None = None
    card: int | None = None
    id: int = 0
    decided_by: str | None = None
    tried: dt.datetime | None = None
    outcome: str | None = None
    rating: Rating | None = None
    """The bot's own rating, where the text shows one."""

    @property
    def url(self) -> str | None:
        """The mention that it answers."""
        return f"https://x.com/i/status/{self.mention}" if self.mention else None


# One update to many followers is one decision.
_BATCH = "(id = :id OR kind = 'dm' AND text = (SELECT text FROM x_drafts WHERE id = :id))"
_UNSENT = "state IN ('pending', 'approved', 'sending')"
_OUTDATE = (
    "UPDATE x_drafts SET state = 'dropped', outcome = 'The verdict changed.',"
    " key = key || ':' || id WHERE state IN ('pending', 'approved')"
)
_PENDING = (
    "SELECT *, min(id) FROM x_drafts WHERE state = 'pending'"
    " GROUP BY iif(kind = 'dm', text, id) HAVING {} ORDER BY id"
)


class XDrafts:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def pending(self) -> list[Draft]:
        """What waits for a decision, oldest first."""
        return [_draft(row) for row in await self._db.fetch(_PENDING.format("1"))]

    async def get(self, id: int) -> Draft | None:
        row = await self._db.fetch_one("SELECT * FROM x_drafts WHERE id = ?", (id,))
        return _draft(row) if row else None

    async def approve(self, id: int, by: str) -> bool:
        """It approves the rating that the draft shows too. False if the draft no longer waits."""
        async with self._db.transaction():
            if approved := await self._decide(id, State.APPROVED, by):
                await self._db.execute(
                    """REPLACE INTO approvals SELECT claims.id, place, rating FROM x_drafts
                       JOIN cards ON cards.id = card JOIN requests ON requests.id = request
                       JOIN claims ON claims.id = cards.claim
                       JOIN verdicts ON verdicts.id = claims.verdict
                       WHERE x_drafts.id = ? AND rating = json_extract(judgement, '$.rating')""",
                    (id,),
                )
        return approved

    async def edit(self, id: int, text: str, rating: Rating | None) -> bool:
        """False if the draft no longer waits for a decision. Reviewers are shown it anew."""
        return bool(
            await self._db.change(
                "UPDATE x_drafts SET drafted = coalesce(drafted, text), text = ?, rating = ?,"
                " announced = 0 WHERE id = ? AND state = 'pending'",
                (text, rating, id),
            )
        )

    async def reject(self, id: int, by: str) -> bool:
        """False if the draft no longer waits for a decision."""
        return await self._decide(id, State.REJECTED, by)

    async def _decide(self, id: int, state: State, by: str) -> bool:
        async with self._db.transaction():
            draft = await self.get(id)
            if draft is None or draft.state is not State.PENDING:
                return False
            await self._db.execute(
                "UPDATE x_drafts SET state = :state, decided_by = :by"
                f" WHERE state = 'pending' AND {_BATCH}",
                {"id": id, "state": state, "by": by},
            )
            return True

    async def add(self, draft: Draft) -> bool:
        """False if a draft with its key exists."""
        added = await self._db.change(
            "INSERT OR IGNORE INTO x_drafts (key, kind, text, claim, person, mention, card, state,"
            " created, rating) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(draft.key, draft.kind, draft.text, draft.claim, draft.person, draft.mention),
                *(draft.card, draft.state, draft.created.timestamp(), draft.rating),
            ),
        )
        return bool(added)

    async def unannounced(self) -> list[Draft]:
        """Pending drafts that reviewers have not been shown."""
        return [_draft(row) for row in await self._db.fetch(_PENDING.format("NOT announced"))]

    async def mark_announced(self, id: int) -> None:
        await self._db.execute("UPDATE x_drafts SET announced = 1 WHERE id = ?", (id,))

    async def sendable(self, *kinds: Kind) -> list[Draft]:
        """Untried ones first, so that one which X chokes on holds up no other."""
        rows = await self._db.fetch(
            "SELECT * FROM x_drafts WHERE state IN ('approved', 'sending') ORDER BY tried, id"
        )
        return [draft for draft in map(_draft, rows) if draft.kind in kinds]

    async def begin(self, id: int, text: str, now: dt.datetime) -> bool:
        """Record an attempt before it is made. False if the draft was dropped meanwhile."""
        return bool(
            await self._db.change(
                "UPDATE x_drafts SET state = 'sending', text = ?, tried = ?"
                " WHERE id = ? AND state IN ('approved', 'sending')",
                (text, now.timestamp(), id),
            )
        )

    async def finish(
        self, id: int, state: State, *, posted: str | None = None, outcome: str | None = None
    ) -> None:
        await self._db.execute(
            "UPDATE x_drafts SET state = ?, posted = ?, outcome = ?"
            " WHERE id = ? AND state = 'sending'",
            (state, posted, outcome, id),
        )

    async def card_posted_as(self, post: str) -> int | None:
        """The card that one of the bot's own posts showed."""
        row = await self._db.fetch_one("SELECT card FROM x_drafts WHERE posted = ?", (post,))
        return row[0] if row else None

    async def posted_among(self, ids: Collection[str]) -> set[str]:
        """Those posts or messages that some draft is known to have arrived as."""
        rows = await self._db.fetch(
            "SELECT posted FROM x_drafts WHERE posted IN (SELECT value FROM json_each(?))",
            (json.dumps(list(ids)),),
        )
        return {row[0] for row in rows}

    async def to(self, person: str) -> list[Draft]:
        rows = await self._db.fetch("SELECT * FROM x_drafts WHERE person = ?", (person,))
        return [_draft(row) for row in rows]

    async def outdate(self, key: str, unless_starting: str) -> None:
        """Drop an unsent draft whose verdict no longer stands, and free its key for a new one."""
        await self._db.execute(
            f"{_OUTDATE} AND key = ? AND instr(coalesce(drafted, text), ?) != 1",
            (key, unless_starting),
        )

    async def outdate_case(self, case: int, place: str) -> None:
        """The same for all that waits to be said of a case, once a person has acted on it."""
        await self._db.execute(
            f"""{_OUTDATE} AND card IN (SELECT cards.id FROM cards JOIN requests
                                        ON requests.id = request WHERE claim = ? AND place = ?)""",
            (case, place),
        )

    async def cancel(self, person: str) -> None:
        await self._db.execute(
            "UPDATE x_drafts SET state = 'dropped', outcome = 'The person said stop.'"
            f" WHERE person = ? AND {_UNSENT}",
            (person,),
        )

    async def expire(self, before: dt.datetime) -> None:
        await self._db.execute(
            "UPDATE x_drafts SET state = 'dropped', outcome = 'It waited too long.'"
            f" WHERE created < ? AND {_UNSENT}",
            (before.timestamp(),),
        )

    async def prune(self, before: dt.datetime) -> None:
        await self._db.execute("DELETE FROM x_drafts WHERE created < ?", (before.timestamp(),))

    async def delete(self, id: int) -> None:
        await self._db.execute("DELETE FROM x_drafts WHERE id = ?", (id,))


def _draft(row: Row) -> Draft:
    return Draft(
        key=row["key"],
        kind=Kind(row["kind"]),
        text=row["text"],
        state=State(row["state"]),
        created=dt.datetime.fromtimestamp(row["created"], dt.UTC),
        claim=row["claim"],
        person=row["person"],
        mention=row["mention"],
        card=row["card"],
        id=row["id"],
        decided_by=row["decided_by"],
        tried=row["tried"] and dt.datetime.fromtimestamp(row["tried"], dt.UTC),
        outcome=row["outcome"],
        rating=row["rating"] and Rating(row["rating"]),
    )
