"""A dispute's two messages: to the moderators, and with the outcome to them and the disputer."""

from collections.abc import Iterable

from bot.court.cards import shown
from bot.court.outbox import Outbox
from bot.court.types import Card, Clock, Decision, Destination, Dispute, Person, Route
from storage.cards import StoredCards
from storage.database import Database
from storage.disputes import StoredDispute, StoredDisputes


class Disputes:
    """Call it inside the transaction of the act that it announces."""

    def __init__(self, db: Database, outbox: Outbox, clock: Clock) -> None:
        self._stored = StoredDisputes(db)
        self._cards = StoredCards(db)
        self._outbox = outbox
        self._clock = clock

    async def open(
        self, card: Card, by: Person, reason: str, source: str | None, channel: str
    ) -> None:
        id = await self._stored.add(card.id, by, reason, source, channel, self._clock())
        to = Destination(by.platform, Route.CHANNEL, channel)
        await self._outbox.post(to, Dispute(card, by, reason, source, id=id))

    async def waiting(self, place: str, cases: list[int] | None = None) -> list[StoredDispute]:
        return await self._stored.open_in(place, cases)

    async def close(self, disputes: Iterable[StoredDispute], decision: Decision) -> None:
        for each in disputes:
            await self._stored.close(each.id)
            if card := await self._cards.get(each.card):
                by = each.by
                closed = Dispute(
                    shown(card), by, each.reason, each.source, id=each.id, decision=decision
                )
                await self._outbox.post(
                    Destination(by.platform, Route.CHANNEL, each.channel), closed
                )
                await self._outbox.post(Destination(by.platform, Route.DM, by.id), closed)
