"""Cards, for those who may see them, and the grounds behind each."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

from cachetools import LRUCache

from bot.court import archive
from bot.court.types import Answer, Card, Exhibit, Grounds, Viewer
from bot.settings.pages import PageSettings
from bot.workers import Workers
from pipeline.exfake.highlights import decisive_words
from pipeline.judge import for_source
from pipeline.limits import Refused
from pipeline.types import FactCheck, Judgement, Line, Relation
from storage.cards import StoredCard, StoredCards
from storage.catalogue import Audience, Catalogue, Query
from storage.database import Database
from storage.requests import Requests

EXHIBITS = 6
_SEARCH_WORDS = 12
_MOST_FOUND = 100
_HIGHLIGHTING = 4


class Cards:
    def __init__(self, db: Database, workers: Workers, pages: PageSettings | None = None) -> None:
        self._pages = pages or PageSettings()
        self._stored = StoredCards(db)
        self._catalogue = Catalogue(db)
        self._requests = Requests(db)
        self._workers = workers
        self._spans: LRUCache[tuple[str, str], tuple[tuple[int, int], ...]] = LRUCache(1024)
        self._highlighting = 0

    async def get(self, id: int, viewer: Viewer) -> Card:
        return self.linked(shown(await self.visible(id, viewer)))

    def linked(self, card: Card) -> Card:
        return archive.linked(card, self._pages)

    async def visible(self, id: int, viewer: Viewer) -> StoredCard:
        """One message for hidden and missing alike, so that ids reveal nothing."""
        if stored := await self._stored.visible(id, viewer):
            return stored
        raise Refused("I have no such check here. It may be private, or have expired.")

    async def search(
        self,
        viewer: Viewer,
        query: str = "",
        *,
        mine: bool = False,
        limit: int = 10,
        offset: int = 0,
    ) -> list[Card]:
        """A server's public checks; in a direct message, the viewer's own. Newest first."""
        words = [word.strip("\"'?!.,") for word in query.split()[:_SEARCH_WORDS]]
        limit = min(max(limit, 1), _MOST_FOUND)
        found = await self._stored.search(viewer, words, mine, limit, offset)
        return [self.linked(shown(stored)) for stored in found]

    async def find(
        self, audience: Audience, query: Query, limit: int, offset: int = 0
    ) -> tuple[list[Card], list[FactCheck]]:
        """Up to `limit` checks that the audience may see, and as many rulings."""
        checks = await self._catalogue.checks(audience, query, limit, offset)
        return [*map(shown, checks)], await self._catalogue.rulings(query, limit, offset)

    async def trending(
        self, audience: Audience, since: dt.datetime, limit: int
    ) -> list[tuple[Card, int]]:
        """The most-asked claims, each with how many people asked."""
        trends = await self._catalogue.trending(audience, since, limit)
        return [(shown(trend.card), trend.askers) for trend in trends]

    async def answer_to(self, request: int) -> Answer | None:
        """The answer as it stands now. It `replaces` the first one, if that has been sent."""
        filed = await self._requests.get(request)
        if not filed or not (parsed := filed.parsed):
            return None
        cards = tuple(self.linked(shown(each)) for each in await self._stored.of_request(request))
        return Answer(
            filed.request,
            cards,
            parsed.note,
            parsed.verdict,
            parsed.read,
            filed.message,
            parsed.quote,
            parsed.withheld,
        )

    async def grounds(self, id: int, viewer: Viewer) -> Grounds:
        stored = await self.visible(id, viewer)
        own = stored.author == viewer.person.key
        # The verdict as stored holds the sources' own words, not a writer's.
        judgement = stored.verdicts[-1][2]
        exhibits: dict[str, Exhibit] = {}
        for exhibit in _exhibits(judgement):
            exhibits.setdefault(exhibit.line.text, exhibit)
        marked = [await self._marked(judgement.claim, e) for e in [*exhibits.values()][:EXHIBITS]]
        hidden = stored.legitimacy is not None and not own
        return Grounds(shown(stored, to_author=own), tuple(marked), hidden)

    async def _marked(self, claim: str, exhibit: Exhibit) -> Exhibit:
        """In a rush the text comes unmarked, so that pressing a button cannot hold up checks."""
        key = (claim, exhibit.line.text)
        if key not in self._spans and self._highlighting < _HIGHLIGHTING:
            self._highlighting += 1
            try:
                self._spans[key] = await self._workers.run(decisive_words, *key)
            finally:
                self._highlighting -= 1
        return replace(exhibit, decisive=self._spans.get(key, ()))


def shown(stored: StoredCard, *, to_author: bool = False) -> Card:
    """The card with its author's legitimacy weighed in. Only the author sees the score itself."""
    if (legitimacy := stored.legitimacy) is None:
        return archive.card_of(stored)

    def tilted(judgement: Judgement) -> Judgement:
        moved = for_source(judgement, legitimacy)
        scores = replace(judgement.scores, source=legitimacy) if to_author else judgement.scores
        return replace(moved, scores=scores)

    verdicts = tuple((time, cause, tilted(then)) for time, cause, then in stored.verdicts)
    return archive.card_of(replace(stored, verdicts=verdicts))


def _exhibits(judgement: Judgement) -> Iterator[Exhibit]:
    """The most trusted first, and then the two sides in turn."""
    for match in judgement.matches[:2]:
        if match.relation is not Relation.RELATED:
            check = match.check
            source = check.publisher + (", paraphrased" if check.paraphrased else "")
            yield Exhibit(Line(check.statement, check.url, check.published, source), "fact-check")
    for line in judgement.official[:2]:
        yield Exhibit(line, "official")
    for rank in range(EXHIBITS):
        yield from (Exhibit(line, "for") for line in judgement.whats_true[rank : rank + 1])
        yield from (Exhibit(line, "against") for line in judgement.whats_false[rank : rank + 1])
