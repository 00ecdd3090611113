"""Search over checks and rulings, and the most-asked claims, for the web or for one viewer."""

import datetime as dt
import json
import re
from collections.abc import Collection
from dataclasses import dataclass

from pipeline.types import FactCheck, Rating, Verdict
from storage.cards import StoredCard, StoredCards
from storage.database import Database
from storage.factchecks import FactChecks
from storage.publishing import OWN_PLATFORMS, PUBLISHED
from storage.records import Viewer

MOST_WORDS = 12
_CARDS = """FROM cards JOIN requests ON requests.id = cards.request
            JOIN claims ON claims.id = cards.claim
            LEFT JOIN strikes ON strikes.claim = cards.claim
            LEFT JOIN overrides
            ON overrides.claim = cards.claim AND overrides.place = requests.place"""
_AMENDED_IN = """coalesce(overrides.place,
    iif(json_array_length(strikes.body, '$.lines'), strikes.place, NULL))"""
_RATING = """coalesce(json_extract(coalesce(overrides.body, (
    SELECT judgement FROM verdicts WHERE id = claims.verdict)), '$.rating'), '')"""
_SPEAKER = "lower(coalesce(json_extract(claims.body, '$.speaker'), ''))"


@dataclass(frozen=True, slots=True)
class Query:
    """Every part that is given must hold."""

    words: str = ""
    verdict: Verdict | None = None
    topic: str | None = None
    speaker: str = ""
    """Any part of the name."""
    since: dt.date | None = None
    until: dt.date | None = None
    """The last day, in UTC, on which a check was asked for or a ruling published."""


@dataclass(frozen=True, slots=True)
class Audience:
    """Whom results are for. With no viewer that is the web, which sees only checks with a page.

    In a server a viewer sees its public checks, and in a direct message their own.
    """

    viewer: Viewer | None = None
    channels: Collection[str] | None = None
    """The server's channels and threads that the viewer can read. None for all of them."""


WEB = Audience()


@dataclass(frozen=True, slots=True)
class Trend:
    card: StoredCard
    """The latest that an editor has amended, or else, if possible, that no moderator has."""
    askers: int
    """How many different people asked."""


class Catalogue:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cards = StoredCards(db)
        self._rulings = FactChecks(db)

    async def checks(
        self, audience: Audience, query: Query, limit: int, offset: int = 0
    ) -> list[StoredCard]:
        """The latest card of each claim, newest first. What one place amended stands apart."""
        seen, params = _seen_by(audience)
        # Any part of a word matches, so without its "s" a plural finds the singular too.
        words = [word.removesuffix("s") for word in _words(query.words.casefold())]
        rows = await self._db.fetch(
            f"""SELECT max(cards.id) {_CARDS} WHERE {seen}
                AND (:since IS NULL OR date(received, 'unixepoch') >= :since)
                AND (:until IS NULL OR date(received, 'unixepoch') <= :until)
                AND (:topic IS NULL OR claims.topic = :topic)
                AND (:speaker = '' OR instr({_SPEAKER}, lower(:speaker)))
                AND NOT EXISTS (SELECT 1 FROM json_each(:words)
                                WHERE NOT instr(folded, value) AND NOT instr({_SPEAKER}, value))
                AND (:ratings IS NULL OR {_RATING} IN (SELECT value FROM json_each(:ratings)))
                GROUP BY coalesce(claims.family, claims.key), {_AMENDED_IN}
                ORDER BY 1 DESC LIMIT :limit OFFSET :offset""",
            params
            | _filters(query)
            | {"words": json.dumps(words), "limit": limit, "offset": offset},
        )
        return await self._cards.by_ids([row[0] for row in rows])

    async def rulings(self, query: Query, limit: int, offset: int = 0) -> list[FactCheck]:
        """The best matches first; with no words, the newest."""
        phrases = " ".join(f'"{word}"' for word in _words(query.words))
        source, order = "factchecks", "published DESC, id DESC"
        if phrases:
            source = "factcheck_words(:phrases) AS hit JOIN factchecks ON id = hit.rowid"
            order = "hit.rank, id DESC"
        rows = await self._db.fetch(
            f"""SELECT id FROM {source}
                WHERE (:since IS NULL OR published >= :since)
                AND (:until IS NULL OR published <= :until)
                AND (:topic IS NULL OR topic = :topic)
                AND (:speaker = '' OR instr(lower(factchecks.speaker), lower(:speaker)))
                AND (:ratings IS NULL OR rating IN (SELECT value FROM json_each(:ratings)))
                ORDER BY {order} LIMIT :limit OFFSET :offset""",
            _filters(query) | {"phrases": phrases, "limit": limit, "offset": offset},
        )
        return await self._rulings.by_ids([row[0] for row in rows])

    async def trending(self, audience: Audience, since: dt.datetime, limit: int) -> list[Trend]:
        """Askings that the audience may not see are not counted either."""
        seen, params = _seen_by(audience)
        rows = await self._db.fetch(
            f"""SELECT coalesce(
                    max(CASE WHEN {_AMENDED_IN} IS NOT NULL AND requests.platform IN {OWN_PLATFORMS}
                        THEN cards.id END),
                    max(CASE WHEN {_AMENDED_IN} IS NULL THEN cards.id END), max(cards.id)
                ), count(DISTINCT asker)
                {_CARDS} WHERE received >= :since AND asker != '' AND {seen}
                GROUP BY rtrim(folded, '.!') ORDER BY 2 DESC, max(cards.id) DESC LIMIT :limit""",
            params | {"since": since.timestamp(), "limit": limit},
        )
        askers = {row[0]: row[1] for row in rows}
        return [Trend(card, askers[card.id]) for card in await self._cards.by_ids([*askers])]

    async def page(self, address: str) -> StoredCard | None:
        row = await self._db.fetch_one(
            f"SELECT cards.id {_CARDS} WHERE cards.page = ? AND {PUBLISHED}", (address,)
        )
        return await self._cards.get(row[0]) if row else None

    async def published(self, since: dt.datetime | None, server: str | None) -> list[StoredCard]:
        """The cards that have a page, newest first."""
        rows = await self._db.fetch(
            f"""SELECT cards.id {_CARDS} WHERE {PUBLISHED} AND received >= ?1
                AND (?2 IS NULL OR requests.place = requests.platform || ':' || ?2)
                ORDER BY cards.id DESC""",
            (since.timestamp() if since else 0, server),
        )
        return await self._cards.by_ids([row[0] for row in rows])


def _seen_by(audience: Audience) -> tuple[str, dict[str, object]]:
    viewer, channels = audience.viewer, audience.channels
    if viewer is None:
        return PUBLISHED, {}
    if viewer.server is None:
        return "asker = :person", {"person": viewer.person.key}
    here = """requests.place = :place AND NOT requests.private AND (:channels IS NULL
              OR json_extract(requests.body, '$.channel') IN (
                  SELECT value FROM json_each(:channels)))"""
    listed = None if channels is None else json.dumps([*channels])
    return here, {"place": viewer.place, "channels": listed}


def _filters(query: Query) -> dict[str, object]:
    ratings = [rating.value for rating in Rating if rating.verdict is query.verdict] or [""]
    return {
        "ratings": query.verdict and json.dumps(ratings),
        "topic": query.topic,
        "speaker": query.speaker.strip(),
        "since": query.since and query.since.isoformat(),
        "until": query.until and query.until.isoformat(),
    }


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)[:MOST_WORDS]
