"""Which reply is a follow-up, and which checks it may be answered from. Nothing of it is stored."""

import asyncio
import datetime as dt
from collections.abc import Sequence

from bot.court.admission import Admission
from bot.court.cards import Cards
from bot.court.types import Card, Clock, Request
from bot.workers import Workers
from pipeline.claims.finder import MOST_CLAIMS
from pipeline.conversation.intents import intent_of, may_ask
from pipeline.conversation.types import Intent
from pipeline.limits import Refused
from storage.database import Database
from storage.requests import Requests

_STILL_MEANT = dt.timedelta(hours=1)
_AT_ONCE = 16


class FollowUps:
    def __init__(
        self, db: Database, cards: Cards, admission: Admission, workers: Workers, clock: Clock
    ) -> None:
        self._requests = Requests(db)
        self._cards = cards
        self._admission = admission
        self._workers = workers
        self._clock = clock
        self._reading = asyncio.Semaphore(_AT_ONCE)

    async def intent(self, text: str, patience: float | None = None) -> Intent:
        """`NONE` in a rush, or after `patience` seconds, so that no request waits on this."""
        if not may_ask(text) or self._reading.locked():
            return Intent.NONE
        try:
            async with self._reading, asyncio.timeout(patience):
                return await self._workers.run(intent_of, text)
        except TimeoutError:
            return Intent.NONE

    async def latest(self, request: Request) -> list[int]:
        """What a bare "why?" is about: the asker's last answer in this channel, if it is recent."""
        own = await self._cards.search(request.asker, mine=True, limit=MOST_CLAIMS)
        if not own or self._clock() - own[0].asked > _STILL_MEANT:
            return []
        if await self._requests.quoted_since(request.asker, own[0].id):
            return []
        here = (card for card in reversed(own) if card.channel == request.channel)
        return [card.id for card in here if card.asked == own[0].asked]

    async def cards(self, request: Request, ids: Sequence[int]) -> list[Card]:
        """Outside a direct message the answer is public, so a private check is never given."""
        await self._admission.permit(request)
        cards = [await self._cards.get(id, request.asker) for id in ids]
        if request.asker.server and any(card.private for card in cards):
            raise Refused("That check is private. Ask me about it in a direct message.")
        return cards
