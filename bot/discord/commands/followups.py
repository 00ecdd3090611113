"""A reply that asks about a card: why, on what sources, and what the other side says."""

import discord

from bot.court.types import Request
from bot.discord.base import BaseBot
from bot.discord.commands import incoming
from bot.discord.render import card, explanations
from bot.discord.render.messages import Message
from bot.explaining import explanation
from pipeline.conversation.intents import may_ask
from pipeline.conversation.types import FOLLOW_UPS, Intent

_PATIENCE = 3.0
"""Seconds. A bare mention is nearly always a claim, which should be acknowledged at once."""


def answered(message: discord.Message, me: int) -> discord.Message | None:
    """The bot's own message that this one replies to."""
    is_reply = message.type is discord.MessageType.reply and message.reference
    parent = message.reference.resolved if is_reply and message.reference else None
    return parent if isinstance(parent, discord.Message) and parent.author.id == me else None


async def answer(
    bot: BaseBot, request: Request, message: discord.Message
) -> tuple[Intent, Message | None]:
    """What the message asks and, if that is about a check, the answer."""
    followups, parent = bot.court.followups, answered(message, bot.id)
    text = incoming.without_name(message.content, message, bot.id).strip()
    someone_elses = message.reference and not parent
    if message.attachments or someone_elses or not may_ask(text):
        return Intent.NONE, None
    ids = card.numbers_on(parent.embeds) if parent else await followups.latest(request)
    if not (ids or parent):
        return Intent.NONE, None
    intent = await followups.intent(text, None if parent else _PATIENCE)
    if not (ids and intent in FOLLOW_UPS):
        return intent, None
    cards = await followups.cards(request, ids)
    return intent, explanations.explained([explanation(each, intent) for each in cards])
