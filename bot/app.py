"""The running bot: the court, its scheduler and the platforms, started and stopped together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from typing import Any

import discord

from bot import jobs
from bot.court.service import Court
from bot.court.types import TryLater
from bot.discord.client import CourtBot
from bot.ops.health import health_endpoint
from bot.ops.supervision import Hopeless, Supervisor
from bot.pages.server import serving
from bot.terminal.chat import Chat
from bot.terminal.keyboard import typed_lines
from bot.x.adapter import XAdapter
from bot.x.transport import Keys
from storage.xdrafts import Draft, XDrafts

log = logging.getLogger(__name__)

Platform = Callable[[], Awaitable[None]]
"""Attaches itself to the court, and runs until it is cancelled or has nothing more to do."""


def platforms(court: Court, token: str | None, x_keys: Keys | None) -> dict[str, Platform]:
    """Discord and X where their tokens are set; with neither, the terminal."""
    chosen: dict[str, Platform] = {}
    on_draft = None
    if token:
        gateway = _Gateway(court, token)
        chosen["Discord"] = gateway.run
        on_draft = gateway.offer_draft if court.settings.discord.operator_channel else None
    if x_keys:
        chosen["X"] = XAdapter(court, x_keys, on_draft=on_draft).run
    return chosen or {"terminal": Chat(court, typed_lines()).run}


async def serve(court: Court, platforms: Mapping[str, Platform], stop: asyncio.Event) -> bool:
    """Run until `stop` is set or every platform has ended. False if all of them were given up."""
    supervisor = Supervisor(court.operator.alert)
    court.operator.reporters.append(supervisor.report)
    async with AsyncExitStack() as stack:
        if port := court.settings.ops.health_port:
            await stack.enter_async_context(health_endpoint(court, supervisor, port))
        if court.settings.pages.serve:
            await stack.enter_async_context(serving(court.settings, court.clock))
            log.info("The pages are at %s/", court.settings.pages.local_url)
        running = asyncio.gather(*(supervisor.keep(name, run) for name, run in platforms.items()))
        stack.push_async_callback(_cancel, running)
        # The platforms stay connected while the court drains, so that its answers can go out.
        stack.push_async_callback(court.stop, court.settings.ops.drain)
        scheduler = jobs.schedule(court)
        scheduler.start()
        stack.callback(scheduler.shutdown)
        stack.push_async_callback(_cancel, asyncio.create_task(jobs.keep_time(scheduler)))
        await court.sweep()
        stopping: asyncio.Future[Any] = asyncio.ensure_future(stop.wait())
        stack.push_async_callback(_cancel, stopping)
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    return stop.is_set() or not all(supervisor.troubles.values())


async def _cancel(work: asyncio.Future[Any]) -> None:
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)


class _Gateway:
    """Discord, with a new client for each attempt, since a closed one cannot start again."""

    def __init__(self, court: Court, token: str) -> None:
        self._court = court
        self._token = token
        self._bot: CourtBot | None = None

    async def run(self) -> None:
        court = self._court
        try:
            async with CourtBot(court, court.settings.discord, XDrafts(court.db)) as self._bot:
                await self._bot.start(self._token)
        except discord.LoginFailure:
            raise Hopeless(
                "It refused CLAIMCOURT_DISCORD_TOKEN. In the developer portal, open Bot, choose "
                "Reset Token, and restart with the new one."
            ) from None
        raise ConnectionError("the gateway closed the connection")

    async def offer_draft(self, draft: Draft) -> None:
        if self._bot is None:
            raise TryLater("not connected to Discord")
        await self._bot.offer_draft(draft)
