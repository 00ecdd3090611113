"""The commands that look through past checks and rulings. Only whoever asked sees the answer."""

import datetime as dt
from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.discord.render import results
from bot.discord.render.messages import Message
from bot.discord.views import people
from bot.discord.views.paging import show_pages
from bot.discord.views.people import Interaction, begin, show
from pipeline.types import Verdict
from storage.catalogue import Audience, Query

_ROWS, _OF_EACH = 10, 5


@app_commands.command(description="Search fact-checkers' rulings and this server's checks")
@app_commands.describe(
    words="Words in the claim", verdict="Only this verdict", speaker="Who made the claim"
)
async def search(
    interaction: Interaction,
    words: Range[str, 1, 200] = "",
    verdict: Literal["true", "half", "false", "unverified"] | None = None,
    speaker: Range[str, 2, 100] = "",
) -> None:
    await begin(interaction)
    query = Query(words, Verdict(verdict) if verdict else None, speaker=speaker)

    async def fetch(interaction: Interaction, page: int) -> tuple[Message, bool]:
        checks, rulings = await interaction.client.court.cards.find(
            _audience(interaction), query, _OF_EACH + 1, (page - 1) * _OF_EACH
        )
        more = max(len(checks), len(rulings)) > _OF_EACH
        return results.found(checks[:_OF_EACH], rulings[:_OF_EACH]), more

    await show_pages(interaction, fetch, 1)


@app_commands.command(description="The claims that most people here have asked about")
@app_commands.guild_only()
@app_commands.describe(period="The last day, or the last week")
async def trending(interaction: Interaction, period: Literal["day", "week"] = "week") -> None:
    await begin(interaction)
    court = interaction.client.court
    since = court.clock() - dt.timedelta(days=1 if period == "day" else 7)
    trends = await court.cards.trending(_audience(interaction), since, _ROWS)
    await show(interaction, results.trending(trends, period))


def _audience(interaction: Interaction) -> Audience:
    """Without the channels that the member cannot read, or their checks would show in counts."""
    guild = interaction.guild
    ids = {channel.id for channel in (*guild.channels, *guild.threads)} if guild else set()
    readable = [str(id) for id in ids if people.can_read(interaction, id)]
    viewer = people.viewer(interaction.user, guild)
    return Audience(viewer, [*readable, str(interaction.channel_id)])


COMMANDS: people.Commands = (search, trending)
