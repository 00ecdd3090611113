import datetime as dt
from contextlib import asynccontextmanager

import pytest

from bot.settings import Settings


class FakeClock:
    def __init__(self):
        self.now = dt.datetime.now(dt.UTC)

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += dt.timedelta(**delta)


class Inbox:
    """A platform that keeps what it is sent. `trouble(notice)` may raise, to refuse one."""

    def __init__(self):
        self.notices = []
        self.trouble = lambda notice: None

    async def deliver(self, notice):
        self.trouble(notice)
        self.notices.append(notice)
        return f"message-{len(self.notices)}"

    def bodies(self, kind):
        return [notice.body for notice in self.notices if isinstance(notice.body, kind)]


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def make_court(models, clock):
    """Opens a court with these config sections. Each shares the test's data, as after a restart."""
    from bot.court.factory import open_court

    @asynccontextmanager
    async def make(**sections):
        async with open_court(Settings.model_validate(sections), models, clock) as court:
            yield court

    return make


@pytest.fixture
async def court(make_court):
    async with make_court() as court:
        yield court
