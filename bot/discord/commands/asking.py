"""Each way of asking, turned into a request for the court."""

import logging
from dataclasses import replace
from itertools import count

import discord
from discord import app_commands

from bot.court.types import Request
from bot.discord.base import BaseBot
from bot.discord.commands import followups, incoming
from bot.discord.delivery import Address, reply
from bot.discord.render.messages import CANNOT_SEE, Message
from bot.discord.views.errors import explain
from bot.discord.views.people import Commands, Interaction, User, viewer
from pipeline.claims.links import links_in
from pipeline.conversation.types import Intent
from pipeline.limits import Refused

log = logging.getLogger("bot.discord.asking")
_REFUSALS = 5
"""Replies without a check that one person's messages get in a minute."""
_CLOSED_DMS = (
    "This answer has to be private, and I cannot send you a direct message. "
    "Use `/check`, or right-click the message and choose Apps → Check this claim."
)


@app_commands.command(description="Check a claim or a link")
@app_commands.describe(claim="A claim, or a link to one", private="Show the answer only to you")
async def check(interaction: Interaction, claim: str, private: bool = False) -> None:
    request = request_from(interaction.id, interaction.user, interaction.guild, interaction.channel)
    await _submit(interaction, replace(request, text=claim, private=private))


@app_commands.context_menu(name="Check this claim")
async def check_message(interaction: Interaction, message: discord.Message) -> None:
    request = request_from(interaction.id, interaction.user, interaction.guild, interaction.channel)
    # What only one person can see must not be answered in front of everyone.
    request = replace(request, private=message.flags.ephemeral)
    request = await incoming.posted(request, message, interaction.client.id)
    if incoming.is_empty(request):
        raise Refused("That message has no text, link or image that I can check.")
    await _submit(interaction, request)


COMMANDS: Commands = (check, check_message)


async def _submit(interaction: Interaction, request: Request) -> None:
    bot = interaction.client
    request = await _admit(bot, request)
    # Deferring fixes who will see the answer, so the server's rules had to be read first.
    hidden = request.private and interaction.guild is not None
    deferred = await interaction.response.defer(ephemeral=hidden)
    thinking = (deferred and deferred.message_id) or (await interaction.original_response()).id
    request = await incoming.follow_link(bot, request, interaction.user, bot.id)
    address = Address(int(request.channel or 0), token=interaction.token, response=thinking)
    await bot.court.submit(replace(request, address=address.written()))


async def on_message(bot: BaseBot, message: discord.Message) -> None:
    if message.author.bot or message.is_system():
        return
    if not (_addressed(bot, message) or followups.answered(message, bot.id)):
        return
    try:
        if (answer := await _respond(bot, message)) is None:
            return
    except Exception as error:
        answer = Message(explain(error))
    # Refusing a flood line by line would double it, and use up the channel's rate limit.
    if next(bot.refusals.setdefault(message.author.id, count())) >= _REFUSALS:
        return
    try:
        await reply(bot, Address(message.channel.id, message.id), answer, f"r{message.id}")
    except discord.HTTPException as error:
        log.warning("Could not reply in channel %s: %s", message.channel.id, error)


def _addressed(bot: BaseBot, message: discord.Message) -> bool:
    if message.guild is None:
        return isinstance(message.channel, discord.DMChannel)
    return incoming.mentions(message, bot.id)


async def _respond(bot: BaseBot, message: discord.Message) -> Message | None:
    """A mere reply to the bot, such as "thanks", is answered only if it asks something."""
    blank = request_from(message.id, message.author, message.guild, message.channel)
    intent, explained = await followups.answer(bot, blank, message)
    if explained or not (_addressed(bot, message) or intent is Intent.QUESTION):
        return explained
    return await _answer(bot, message)


async def _answer(bot: BaseBot, message: discord.Message) -> Message | None:
    """Hand the message to the court, or return what to say instead."""
    request, blind = await _asked_in(bot, message)
    if incoming.is_empty(request):
        if blind:
            raise Refused(CANNOT_SEE)
        return Message("Mention me with a claim, a link or a screenshot. `/help` tells you more.")
    request = await _admit(bot, request)
    by_dm = request.private and message.guild is not None
    if message.guild and not by_dm and bot.get_channel(message.channel.id):
        allowed = message.channel.permissions_for(message.guild.me)
        in_thread = isinstance(message.channel, discord.Thread)
        if not (allowed.send_messages_in_threads if in_thread else allowed.send_messages):
            return None
        if not allowed.embed_links:
            raise Refused("I need the Embed Links permission to answer here. /check works without.")
    request = await incoming.follow_link(bot, request, message.author, bot.id)
    if by_dm:
        direct = await message.author.create_dm()
        address = Address(direct.id, about=message.jump_url, blind=blind)
    else:
        address = Address(message.channel.id, message.id, blind=blind)
    reached = await bot.adapter.submit(replace(request, address=address.written()))
    return Message(_CLOSED_DMS) if by_dm and not reached else None


async def _asked_in(bot: BaseBot, message: discord.Message) -> tuple[Request, bool]:
    """The request in a mention, and whether it replies to a message that the bot cannot read."""
    blank = request_from(message.id, message.author, message.guild, message.channel)
    own = await incoming.contents(blank, await incoming.in_full(message), bot.id)
    if message.type is not discord.MessageType.reply or own.images or links_in(own.text):
        return own, False
    if (parent := await incoming.parent_of(message)) is None:
        return own, True
    if parent.author.id == bot.id and own.text:
        return own, False
    theirs = await incoming.posted(blank, parent, bot.id)
    return (own, True) if incoming.is_empty(theirs) else (replace(theirs, remark=own.text), False)


async def _admit(bot: BaseBot, request: Request) -> Request:
    private = request.private or incoming.would_leak(bot, request)
    return await bot.court.admit(replace(request, private=private))


def request_from(
    key: int, user: User, guild: discord.Guild | None, channel: discord.abc.Snowflake | None
) -> Request:
    roles = user.roles if isinstance(user, discord.Member) else []
    return Request(
        str(key),
        viewer(user, guild),
        text="",
        channel=str(channel.id) if channel else None,
        parent_channel=str(channel.parent_id) if isinstance(channel, discord.Thread) else None,
        roles=tuple(str(role.id) for role in roles),
        publishable=_is_open(channel),
    )


def _is_open(channel: object) -> bool:
    """Whether every member can read it. Without the bot in the server, that cannot be known."""
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and _is_open(channel.parent)
    if not isinstance(channel, discord.abc.GuildChannel) or not channel.guild.default_role:
        return False
    return channel.permissions_for(channel.guild.default_role).read_message_history
