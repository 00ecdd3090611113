"""The real `claimcourt run`, killed in the middle of its calls to a loopback X."""

import asyncio
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from dataclasses import asdict

from aiohttp.test_utils import TestServer

from bot.court.types import utc_now
from bot.settings import Settings
from tests.bot.x.fakex import BOT, KEYS, FakeX, html_page

WINDMILLS = "Wind turbine noise causes cancer."
MASTS = "5G radiation causes COVID-19 symptoms."
PATIENCE = 600
ON_LOOPBACK = """
import runpy, sys

def confine(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = args[1][0] if event == "socket.connect" else args[0]
        if host != "127.0.0.1":
            print("Left loopback:", host, file=sys.stderr)
            raise PermissionError(host)

sys.addaudithook(confine)
runpy.run_module("bot", run_name="__main__")
"""


def sql(statement):
    with closing(sqlite3.connect(Settings().storage.database, timeout=30)) as db, db:
        return db.execute(statement).fetchall()


async def test_every_mention_gets_one_reply_across_kills(warm_models, tmp_path):
    x, config, log = FakeX(utc_now), tmp_path / "config.toml", tmp_path / "log"
    keys = {f"CLAIMCOURT_X_{name.upper()}": key for name, key in asdict(KEYS).items()}
    environment = os.environ | keys | {"HF_HUB_OFFLINE": "1"}

    @asynccontextmanager
    async def running():
        command = (sys.executable, "-c", ON_LOOPBACK, "run", "--config", config)
        with log.open("ab") as stderr:
            bot = await asyncio.create_subprocess_exec(*command, env=environment, stderr=stderr)
        try:
            async with asyncio.timeout(PATIENCE):
                yield bot
        finally:
            if bot.returncode is None:
                bot.kill()
            await bot.wait()
            print(log.read_text())
        # As if it stayed down for a minute, which spares the test the wait for X to settle.
        sql("UPDATE x_drafts SET tried = tried - 60")

    async def until(condition):
        while not condition():
            assert bot.returncode is None
            await asyncio.sleep(0.2)

    async def kill(request):
        bot.kill()
        await bot.wait()
        return html_page(503)

    async with TestServer(x.app(), host="127.0.0.1") as server:
        x.origin = f"http://127.0.0.1:{server.port}"
        config.write_text(f'[x]\nmode = "auto"\npoll = "5s"\napi_url = "{x.origin}"\n')

        # The second of two replies with the same words never reaches X.
        async with running() as bot:
            await until(lambda: "events" in x.calls)
            x.fail("create", None, done=True)
            x.fail("create", kill)
            asked = [x.post(asker, f"@{BOT} {WINDMILLS}") for asker in ("ana", "bo")]
            await bot.wait()
        assert len(x.replies) == 1

        # A reply reaches X, and the bot never hears so.
        async with running() as bot:
            # X refuses its text, and the quarter of an hour that it then waits is skipped.
            await until(lambda: sql("SELECT 1 FROM x_drafts WHERE outcome IS NOT NULL"))
            sql("UPDATE x_drafts SET tried = tried - 900")
            await until(lambda: len(x.replies) == 2)
            x.fail("create", kill, done=True)
            asked.append(x.post("cy", f"@{BOT} {MASTS}"))
            await bot.wait()
        assert len(x.replies) == 3

        asked.append(x.post("dee", f"@{BOT} {MASTS}"))
        async with running() as bot:
            await until(lambda: sql("SELECT count(posted) FROM x_drafts") == [(4,)])
            bot.terminate()
            assert await bot.wait() == 0

    assert sorted(reply.parent.id for reply in x.replies) == [post.id for post in asked]
    assert all("PolitiFact" in reply.text for reply in x.replies)
    assert not any(sign in log.read_text() for sign in ("Traceback", "Left loopback"))
