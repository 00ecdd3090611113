"""Who is using the bot, what they may do, and answers that only they see."""

from typing import Any, TypeAlias

import discord
from discord.app_commands import Command, ContextMenu, Group

from bot.court.types import Card, Person, Viewer
from bot.discord.base import BaseBot
from bot.discord.render.messages import Message
from pipeline.limits import Refused

PLATFORM = "discord"
Interaction: TypeAlias = discord.Interaction[BaseBot]
Commands: TypeAlias = tuple[Command[Any, ..., Any] | ContextMenu | Group, ...]
User: TypeAlias = discord.User | discord.Member


def person(user: User) -> Person:
    return Person(PLATFORM, str(user.id))


def powers(user: User) -> discord.Permissions:
    """Over the whole server: running one's own channel does not make a moderator."""
    return user.guild_permissions if isinstance(user, discord.Member) else discord.Permissions()


def viewer(user: User, guild: discord.Guild | None) -> Viewer:
    moderator = powers(user).manage_messages or powers(user).manage_guild
    return Viewer(person(user), str(guild.id) if guild else None, moderator)


def within_sight(interaction: Interaction, card: Card) -> bool:
    """A check made in a staff channel is public only to those who can read that channel."""
    # The court gives a private check to its asker alone.
    return card.private or not card.channel or can_read(interaction, int(card.channel))


def can_read(interaction: Interaction, id: int) -> bool:
    user = interaction.user
    if id == interaction.channel_id or not isinstance(user, discord.Member):
        return True
    if (channel := user.guild.get_channel_or_thread(id)) is None:
        return powers(user).manage_guild
    allowed = channel.permissions_for(user)
    closed = isinstance(channel, discord.Thread) and channel.is_private()
    return allowed.read_message_history and (allowed.manage_threads or not closed)


def require_moderator(interaction: Interaction) -> None:
    if not viewer(interaction.user, interaction.guild).moderator:
        raise Refused("Only a moderator can do that: it needs Manage Messages or Manage Server.")


def require_operator(interaction: Interaction) -> None:
    if not interaction.client.operated_by(interaction.user):
        raise Refused("Only this bot's operator can do that.")


def require_usable(channel: discord.TextChannel, user: User) -> None:
    """Refuse now a channel where later messages would be lost, or that is not the user's to use."""
    mine = channel.permissions_for(channel.guild.me)
    if not (mine.send_messages and mine.embed_links):
        raise Refused(
            "I need View Channel, Send Messages and Embed Links in that channel. "
            "Grant them and try again."
        )
    if not (isinstance(user, discord.Member) and channel.permissions_for(user).send_messages):
        raise Refused("Choose a channel in which you can post.")


async def begin(interaction: Interaction) -> Viewer:
    """Acknowledge before any other work, since Discord allows three seconds."""
    await interaction.response.defer(ephemeral=True, thinking=True)
    return viewer(interaction.user, interaction.guild)


async def show(interaction: Interaction, message: Message | str, *files: discord.File) -> None:
    """Answer an interaction, privately unless it was acknowledged in public."""
    fields = (Message(message) if isinstance(message, str) else message).fields()
    if interaction.response.is_done():
        await interaction.followup.send(**fields, files=files, ephemeral=True)
    else:
        await interaction.response.send_message(**fields, files=files, ephemeral=True)
