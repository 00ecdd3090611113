import datetime as dt
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp.test_utils import TestServer

from bot.x.adapter import XAdapter
from pipeline.types import FactCheck
from storage.xdrafts import XDrafts
from tests.bot.x.fakex import KEYS, FakeX, Redirected


@pytest.fixture
def x(clock):
    """X itself, at one in the morning, so that a few hours pass within one billing day."""
    now = clock()
    night = (now + dt.timedelta(days=1)).replace(hour=1, minute=0, second=0, microsecond=0)
    clock.advance(seconds=(night - now).total_seconds())
    return FakeX(clock)


@pytest.fixture
async def session(x):
    async with TestServer(x.app()) as server, aiohttp.ClientSession() as real:
        yield Redirected(real, f"http://{server.host}:{server.port}")


class Bot:
    """The court with X attached, driven by the fake clock."""

    def __init__(self, court, session, clock, on_draft):
        self.court, self._clock = court, clock
        self.adapter = XAdapter(court, KEYS, session=session, on_draft=on_draft)
        self.drafts = XDrafts(court.db)

    async def after(self, **delay):
        """Let time pass; then read X, do the court's work, and give what results a turn to go."""
        self._clock.advance(**delay or {"seconds": 90})
        await self.adapter.tick()
        await self.court.sweep()
        await self.court.drain()
        self._clock.advance(seconds=90)
        await self.adapter.tick()

    async def rule(self, statement, rating):
        url = f"https://www.politifact.com/factchecks/{len(statement)}/"
        day = self._clock().date()
        await self.court.known.add([FactCheck(url, statement, rating, rating, published=day)])
        return url

    async def holds(self, text):
        """Whether any row of any table still has this text."""
        db = self.court.db
        tables = await db.fetch("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%'")
        rows = [row for [name] in tables for row in await db.fetch(f'SELECT * FROM "{name}"')]
        return any(text in cell for row in rows for cell in row if isinstance(cell, str))


@pytest.fixture
def start(make_court, session, clock):
    """Starts the bot with these `[x]` settings. Starting it again is a restart."""

    @asynccontextmanager
    async def started(*, on_draft=None, sections=None, **settings):
        async with make_court(x={"mode": "auto"} | settings, **sections or {}) as court:
            bot = Bot(court, session, clock, on_draft)
            await bot.adapter.tick()
            yield bot

    return started


@pytest.fixture
async def bot(start):
    async with start() as bot:
        yield bot
