import logging
from contextlib import AsyncExitStack

import discord
import pytest
import simcord

from bot.discord.client import CourtBot
from bot.discord.invite import PERMISSIONS
from storage.xdrafts import XDrafts
from tests.fakeweb import FakeWeb

SETTLE = 14
"""simcord waits out any timer shorter than this, and aiohttp keeps connections for 15 s."""


class World:
    """The real bot on a real court, with two shards and only the permissions of its invite."""

    def __init__(self, make_court, clock, web):
        self.make_court, self.clock, self.web = make_court, clock, web
        self.courts = AsyncExitStack()
        self.sections = {"sources": web.settings(search=("searxng",))}

    async def boot(self):
        await self.courts.aclose()
        self.court = await self.courts.enter_async_context(self.make_court(**self.sections))
        await self.court.workers.warm()
        self.bot = CourtBot(self.court, self.court.settings.discord, XDrafts(self.court.db))
        return self.bot

    async def populate(self, env):
        self.env, self.me = env, f"<@{self.bot.id}>"
        self.guild = guild = env.create_guild(shard_id=1)
        self.general = guild.create_text_channel("general")
        mods = guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
        admins = guild.create_role("admins", permissions=discord.Permissions(manage_guild=True))
        self.alice, self.bob = self.member("alice"), self.member("bob")
        self.mod, self.admin = self.member("mod", mods), self.member("admin", admins, mods)
        await env.settle()
        env.backend.edit_role(guild.id, guild.me.top_role.id, {"permissions": PERMISSIONS.value})
        hidden = {guild.default_role: discord.PermissionOverwrite(view_channel=False)}
        shown = dict.fromkeys((mods, guild.me), discord.PermissionOverwrite(view_channel=True))
        self.staff = guild.create_text_channel("staff", overwrites=hidden | shown)
        await env.settle()

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def restart(self, **sections):
        self.sections |= sections
        await self.env.restart_bot(await self.boot())

    async def switch_on_the_intent(self):
        """In the developer portal only: the bot's own configuration stays as it is."""
        self.env.approved_intents = discord.Intents.all()
        await self.restart()

    async def later(self, **delta):
        self.clock.advance(**delta)
        await self.court.sweep()
        await self.court.drain()
        await self.env.settle()

    async def ask(self, text, who=None, channel=None, **more):
        """Mention the bot, and give the last message in the channel."""
        channel = channel or self.general
        await (who or self.alice).send(channel, f"{self.me} {text}", **more)
        return channel.last_message

    async def use(self, who, command, **options):
        """Run a command, and give its answer, which must be private."""
        result = await who.slash(self.general, command, **options)
        assert result.response.ephemeral
        return result.response

    def said(self, channel):
        return [message for message in channel.history() if message.author.id == self.bot.id]

    def dms(self, who):
        return self.said(who.user.dm_channel)

    def posts(self):
        """The body of each message that the bot tried to send to a channel."""
        sent = (r for r in self.env.http_requests if r.method == "POST")
        return [request.json for request in sent if request.path.endswith("/messages")]


@pytest.fixture
async def _unpeopled(make_court, clock, monkeypatch):
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    async with FakeWeb() as web:
        world = World(make_court, clock, web)
        async with world.courts:
            yield world


@pytest.fixture
async def _env(_unpeopled):
    """A fixture of its own, because that is how simcord's plugin finds it."""
    bot, portal = await _unpeopled.boot(), discord.Intents.none()
    env = simcord.Env(bot, approved_intents=portal, shard_count=2, settle_timeout=SETTLE)
    await env.start()
    yield env
    await env.shutdown()


@pytest.fixture
async def world(_unpeopled, _env, caplog):
    """Afterwards: nothing that the bot sent could ping, and it logged no error."""
    await _unpeopled.populate(_env)
    yield _unpeopled
    bodies = [request.json for request in _env.http_requests if isinstance(request.json, dict)]
    for body in (body.get("data", body) for body in bodies):
        if body.get("content") or body.get("embeds"):
            assert body["allowed_mentions"] == {"parse": []}
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []
