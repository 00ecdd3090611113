"""What each adapter may use of the court. `Court` satisfies them all."""

from typing import Protocol

import aiohttp

from bot.court.cards import Cards
from bot.court.followups import FollowUps
from bot.court.histories import Histories
from bot.court.moderation import Moderation
from bot.court.operator import Operator
from bot.court.privacy import Privacy
from bot.court.rundown_queue import RundownQueue
from bot.court.striking import Striking
from bot.court.subscriptions import Subscriptions
from bot.court.types import Adapter, Clock, Request
from bot.settings import Settings
from bot.workers import Workers
from pipeline.sources.x import XReader
from storage.xstore import XStore


class ChatCourt(Protocol):
    """What every platform needs, and all that the terminal does."""

    clock: Clock
    cards: Cards
    followups: FollowUps
    histories: Histories
    subscriptions: Subscriptions
    operator: Operator

    def attach(self, platform: str, adapter: Adapter) -> None: ...

    async def submit(self, request: Request) -> bool: ...


class DiscordCourt(ChatCourt, Protocol):
    settings: Settings
    moderation: Moderation
    striking: Striking
    rundown_queue: RundownQueue
    privacy: Privacy

    async def admit(self, request: Request) -> Request: ...

    async def sweep(self) -> None: ...


class XCourt(ChatCourt, Protocol):
    settings: Settings
    privacy: Privacy
    workers: Workers
    session: aiohttp.ClientSession
    x_store: XStore

    def read_x_with(self, reader: XReader) -> None: ...
