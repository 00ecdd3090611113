from functools import partial

import pytest

from tests.fakeweb import FakeWeb


@pytest.fixture
async def web(monkeypatch):
    async with FakeWeb() as server:
        monkeypatch.delenv("CLAIMCOURT_NO_WEB")
        yield server


@pytest.fixture
def make_online(make_court, web):
    """Opens a court whose every source is the loopback server."""
    return partial(make_court, sources=web.settings(search=("searxng",)))


@pytest.fixture
async def online(make_online, inbox):
    async with make_online() as court:
        court.attach("chat", inbox)
        yield court
