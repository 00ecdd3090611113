"""The Discord client: it connects, registers the commands and hands events on."""

import logging
import zlib

import discord
from discord import app_commands

from bot.court.interfaces import DiscordCourt
from bot.court.types import TryLater
from bot.discord.base import BaseBot
from bot.discord.commands import asking, finding, members, moderators, rundown
from bot.discord.delivery import Address, reply
from bot.discord.invite import invite_url
from bot.discord.render import messages
from bot.discord.views.buttons import Press
from bot.discord.views.errors import report
from bot.discord.views.people import PLATFORM
from bot.settings.discord import DiscordSettings
from storage.xdrafts import Draft, XDrafts

log = logging.getLogger(__name__)


class CourtBot(BaseBot):
    def __init__(
        self, court: DiscordCourt, settings: DiscordSettings, drafts: XDrafts | None = None
    ) -> None:
        super().__init__(court, settings, drafts)
        self.tree = app_commands.CommandTree(
            self,
            # Installed for a user alone, the bot could neither update its cards nor obey a
            # server's settings.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
        )
        self.tree.error(report)
        for command in (
            *asking.COMMANDS,
            *rundown.COMMANDS,
            *finding.COMMANDS,
            *members.COMMANDS,
            *moderators.COMMANDS,
        ):
            self.tree.add_command(command)
        self.add_dynamic_items(Press)

    async def setup_hook(self) -> None:
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.error("Could not register the commands; earlier ones still work: %s", error)
        self.court.attach(PLATFORM, self.adapter)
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
        version = zlib.crc32(f"{draft.created}{draft.text}".encode())
        to = Address(self.settings.operator_channel)
        await reply(self, to, messages.draft(draft), f"d{draft.id}-{version:08x}")
