"""The Discord client: it connects, registers the commands and hands events on."""

import logging
from collections.abc import Iterator

import discord
from cachetools import TTLCache
from discord import app_commands

from bot.court.service import Court
from bot.court.types import TryLater
from bot.discord import asking, members, messages, moderators
from bot.discord.buttons import Press
from bot.discord.delivery import Address, Courier, reply
from bot.discord.errors import report
from bot.discord.invite import invite_url
from bot.discord.people import PLATFORM, User
from bot.settings.discord import DiscordSettings
from storage.xdrafts import Draft, XDrafts

log = logging.getLogger(__name__)


class CourtBot(discord.AutoShardedClient):
    def __init__(
        self, court: Court, settings: DiscordSettings, drafts: XDrafts | None = None
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.court = court
        self.settings = settings
        self.drafts = drafts
        self.courier = Courier(self, court, settings.operator_channel)
        self.refusals: TTLCache[int, Iterator[int]] = TTLCache(
            10_000, 60, lambda: court.clock().timestamp()
        )
        self.tree = app_commands.CommandTree(
            self,
            # Installed for a user alone, the bot could neither update its cards nor obey a
            # server's settings.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        )
        self.tree.error(report)
        for command in (*asking.COMMANDS, *members.COMMANDS, *moderators.COMMANDS):
            self.tree.add_command(command)
        self.add_dynamic_items(Press)

    @property
    def id(self) -> int:
        return self.user.id if self.user else 0

    def operated_by(self, user: User) -> bool:
        owners = set(self.settings.operators)
        if application := self.application:
            owners.add((application.team and application.team.owner_id) or application.owner.id)
        return user.id in owners

    async def setup_hook(self) -> None:
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.error("Could not register the commands; earlier ones still work: %s", error)
        self.court.attach(PLATFORM, self.courier)
        await self.court.sweep()

    async def on_ready(self) -> None:
        invite = invite_url(self.application_id or self.id)
        log.info("On Discord as %s in %d servers. Invite: %s", self.user, len(self.guilds), invite)

    async def on_message(self, message: discord.Message) -> None:
        await asking.on_message(self, message)

    async def offer_draft(self, draft: Draft) -> None:
        """Put one of X's drafts before the operators. Raises if it did not get there."""
        if self.user is None or self.is_closed():
            raise TryLater("not connected to Discord")
        to = Address(self.settings.operator_channel)
        await reply(self, to, messages.draft(draft), f"d{draft.id}-{draft.created:%H%M%S}")
