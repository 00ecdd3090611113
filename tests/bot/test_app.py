import asyncio
import socket

import aiohttp
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer, unused_port
from prometheus_client.parser import text_string_to_metric_families

from bot import app
from bot.court.types import Alert, Answer, Person, Request, Viewer
from bot.ops.supervision import Supervisor
from bot.x.transport import Keys
from pipeline.limits import Refused

REQUEST = Request("1", Viewer(Person("test", "ann"), "server"), "Wind turbine noise causes cancer.")


@pytest.fixture
async def refusing_discord(monkeypatch):
    async def unauthorised(_):
        return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)

    api = web.Application()
    api.router.add_route("*", "/{path:.*}", unauthorised)
    async with TestServer(api, host="127.0.0.1") as server:
        monkeypatch.setattr(discord.http.Route, "BASE", str(server.make_url("/api")))
        yield


async def test_the_tokens_choose_the_platforms(court):
    keys = Keys("a", "b", "c", "d")
    assert list(app.platforms(court, None, None)) == ["terminal"]
    assert list(app.platforms(court, "token", None)) == ["Discord"]
    assert list(app.platforms(court, "token", keys)) == ["Discord", "X"]


async def test_a_refused_token_alone_ends_the_bot_with_its_remedy(court, refusing_discord, caplog):
    assert not await app.serve(court, app.platforms(court, "token", None), asyncio.Event())
    assert "Reset Token" in caplog.text


async def test_one_platforms_trouble_is_reported_and_stops_no_other(
    make_court, inbox, refusing_discord
):
    port, stop, pages = unused_port(), asyncio.Event(), {}
    alerted = asyncio.Event()
    inbox.trouble = lambda notice: isinstance(notice.body, Alert) and alerted.set()

    async def other():
        try:
            await alerted.wait()
            async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
                for path in ("/health", "/metrics"):
                    async with session.get(path) as response:
                        pages[path] = response.status, await response.text()
            await court.submit(REQUEST)
        finally:
            stop.set()
        await asyncio.Event().wait()

    async with make_court(ops={"health_port": port}) as court:
        court.attach("test", inbox)
        assert await app.serve(court, app.platforms(court, "token", None) | {"other": other}, stop)
        assert len(inbox.bodies(Answer)) == 1, "what was accepted before the stop is answered"

    assert pages["/health"][0] == 503 and "Reset Token" in pages["/health"][1]
    metrics = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(pages["/metrics"][1])
        for sample in family.samples
    }
    up = [metrics["claimcourt_up", part] for part in ("Discord", "other", "database")]
    assert up == [0, 1, 1] and metrics["claimcourt_rulings",] > 0


async def test_a_health_port_in_use_is_named(make_court):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        async with make_court(ops={"health_port": taken.getsockname()[1]}) as court:
            with pytest.raises(Refused, match="health_port"):
                await app.serve(court, {}, asyncio.Event())


async def test_a_platform_that_crashes_is_started_again():
    failures, alerts = [RuntimeError("bug"), ConnectionError("down")], []

    async def platform():
        if failures:
            raise failures.pop()

    async def alert(key, text):
        alerts.append(text)

    supervisor = Supervisor(alert, first_wait=0.01)
    await supervisor.keep("Discord", platform)
    assert supervisor.troubles == {"Discord": None}
    assert alerts[1] == "Discord failed (RuntimeError). Next try in 0.02 s."
