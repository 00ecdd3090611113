"""What commands and buttons may use of the client, which in turn imports them."""

from collections.abc import Iterator

import discord
from cachetools import TTLCache

from bot.court.interfaces import DiscordCourt
from bot.discord.delivery import DiscordAdapter
from bot.settings.discord import DiscordSettings
from storage.xdrafts import XDrafts


class BaseBot(discord.AutoShardedClient):
    def __init__(
        self, court: DiscordCourt, settings: DiscordSettings, drafts: XDrafts | None = None
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.court = court
        self.settings = settings
        self.drafts = drafts
        self.adapter = DiscordAdapter(self, court, settings.operator_channel)
        self.refusals: TTLCache[int, Iterator[int]] = TTLCache(
            10_000, 60, lambda: court.clock().timestamp()
        )

    @property
    def id(self) -> int:
        return self.user.id if self.user else 0

    def operated_by(self, user: discord.abc.Snowflake) -> bool:
        owners = set(self.settings.operators)
        if application := self.application:
            owners.add((application.team and application.team.owner_id) or application.owner.id)
        return user.id in owners
