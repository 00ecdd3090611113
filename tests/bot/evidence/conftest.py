import datetime as dt

import pytest

from bot.evidence.gathering import Gatherer
from storage.database import Database
from tests.fakeweb import FakeWeb


@pytest.fixture
def clock(clock):
    clock.now = dt.datetime(2026, 3, 2, 12, tzinfo=dt.UTC)
    return clock


@pytest.fixture
async def web(monkeypatch):
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    async with FakeWeb() as web:
        yield web


@pytest.fixture
async def db(tmp_path):
    db = await Database.open(tmp_path / "sources.db")
    yield db
    await db.close()


@pytest.fixture
async def make_gatherer(web, db, clock, models):
    """Each call is a restart: a new gatherer on the same database."""
    made = []

    async def run(function, *args):
        return function(*args, models)

    def make(google_key=None, on_deleted=None, **settings):
        options = {"run": run, "clock": clock, "watch": dt.timedelta(days=1)}
        options |= {"google_key": google_key, "on_deleted": on_deleted}
        made.append(Gatherer(web.settings(**settings), db, **options))
        return made[-1]

    yield make
    for gatherer in made:
        await gatherer.close()


@pytest.fixture
def gatherer(make_gatherer):
    return make_gatherer()
