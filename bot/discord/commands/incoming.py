"""What a Discord message holds, and whose words they are."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

import discord

from bot.court.types import Request
from bot.discord.render.messages import CANNOT_SEE
from bot.discord.views.people import User, person
from pipeline.claims.links import canonical, links_in
from pipeline.limits import DOCUMENT_BYTES, IMAGE_BYTES, TEXT_CHARS, Refused, require_within

_NOT_YOURS = "I can only check a Discord message that you and I can both read."
_ONLY_THE_ROLE = (
    "You picked the role that has my name, and Discord does not let me read such a message. "
    "Mention me, the app, instead, or use /check."
)
_MESSAGE_LINK = re.compile(r"https://(?:www\.)?discord\.com/channels/(?:\d+|@me)/(\d+)/(\d+)")
_DOWNLOAD_SECONDS = 2
"""It comes before the acknowledgement, for which Discord allows three."""
Channel = discord.abc.GuildChannel | discord.Thread


def is_empty(request: Request) -> bool:
    return not (request.text or request.images)


def mentions(message: discord.Message, me: int) -> bool:
    """`message.mentions` would also hold the bot after a mere reply to it, such as "thanks"."""
    named = {*message.raw_role_mentions, *(role.id for role in message.role_mentions)}
    return me in message.raw_mentions or not named.isdisjoint(_own_roles(message))


def _own_roles(message: discord.Message) -> list[int]:
    """Discord makes a role with the bot's name, and autocomplete offers it beside the bot."""
    member = message.guild.me if message.guild else None
    return [role.id for role in member.roles if role.managed] if member else []


def without_name(text: str, message: discord.Message, me: int) -> str:
    names = "|".join([f"<@!?{me}>", *(f"<@&{role}>" for role in _own_roles(message))])
    return re.sub(names, " ", text)


async def in_full(mention: discord.Message) -> discord.Message:
    """The gateway may empty a message that names only the bot's role, as it does a parent."""
    if mention.content or mention.guild is None:
        return mention
    with suppress(discord.NotFound, discord.Forbidden):
        if (fetched := await mention.channel.fetch_message(mention.id)).content:
            return fetched
    raise Refused(_ONLY_THE_ROLE)


async def contents(request: Request, message: discord.Message, me: int) -> Request:
    """`request`, about the text and pictures of `message` and of whatever it forwards."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    texts: list[str | None] = []
    images = []
    for part in parts:
        # An embed beside text is only Discord's preview of a link in that text.
        embedded = [text for embed in part.embeds for text in (embed.title, embed.description)]
        texts += [without_name(part.content, message, me)] if part.content else embedded
        for attachment in part.attachments:
            kind = attachment.content_type or ""
            if kind.startswith("image/"):
                require_within(attachment.size, IMAGE_BYTES, "That image", "bytes")
                images.append(attachment.url)
            elif attachment.filename.lower().endswith((".pdf", ".docx")):
                require_within(attachment.size, DOCUMENT_BYTES, "That file", "bytes")
                images.append(attachment.url)
            elif kind.startswith("text/plain"):  # what Discord makes of a long paste
                require_within(attachment.size, TEXT_CHARS, "That file", "bytes")
                pasted = await asyncio.wait_for(attachment.read(), _DOWNLOAD_SECONDS)
                texts.append(pasted.decode("utf-8-sig", "replace"))
    text = "\n".join(filter(None, texts)).strip()
    return replace(request, text=text, images=tuple(images))


async def posted(request: Request, message: discord.Message, me: int) -> Request:
    """`request`, about a message that someone points at, whose author answers for its claim."""
    if message.author.id == me:
        raise Refused("That is my own message. If it is wrong, press Dispute under it.")
    # To forward a claim, or to ask the bot about it, is not to make it.
    passed_on = message.message_snapshots or mentions(message, me) or message.guild is None
    sender = None if message.author.bot else person(message.author)
    return replace(
        await contents(request, message, me),
        author=None if passed_on else sender,
        sender=sender,
        post=str(message.id),
        date=message.created_at.date(),
    )


async def parent_of(reply: discord.Message) -> discord.Message | None:
    """The message replied to, which the gateway delivers emptied.

    Fetching it gives its content where the intent is on in the developer portal. The bot thus
    never subscribes to everybody's messages.
    """
    reference = reply.reference
    if not (reference and reference.message_id):
        return None
    if isinstance(reference.resolved, discord.Message) and reference.resolved.content:
        return reference.resolved
    try:
        return await reply.channel.fetch_message(reference.message_id)
    except (discord.NotFound, discord.Forbidden):
        return None


def linked(text: str) -> tuple[int, int] | None:
    """The channel and id of a Discord message, if the text's first link is to one."""
    links = links_in(text)
    found = _MESSAGE_LINK.match(canonical(links[0])) if links else None
    return (int(found[1]), int(found[2])) if found else None


def would_leak(client: discord.Client, request: Request) -> bool:
    """Whether a public answer could repeat a linked message to people who cannot read it."""
    if not (target := linked(request.text)) or str(target[0]) == request.channel:
        return False
    channel = client.get_channel(target[0])
    if not isinstance(channel, discord.abc.GuildChannel):
        return True
    hidden = any(rule.view_channel is False for rule in channel.overwrites.values())
    everyone = channel.permissions_for(channel.guild.default_role).read_message_history
    return hidden or not everyone or str(channel.guild.id) != request.asker.server


async def follow_link(client: discord.Client, request: Request, asker: User, me: int) -> Request:
    """`request`, about the Discord message that it links, if it links one."""
    if not (target := linked(request.text)):
        return request
    try:
        channel = client.get_channel(target[0]) or await client.fetch_channel(target[0])
        if not isinstance(channel, discord.abc.Messageable) or not await _reads(asker, channel):
            raise Refused(_NOT_YOURS)
        message = await channel.fetch_message(target[1])
    except discord.DiscordServerError:
        raise
    except (discord.HTTPException, discord.ClientException):
        # One answer for "hidden" and "missing", so that links cannot probe for what exists.
        raise Refused(_NOT_YOURS) from None
    request = await posted(request, message, me)
    if is_empty(request):
        raise Refused(CANNOT_SEE)
    here = message.guild is not None and str(message.guild.id) == request.asker.server
    return request if here else replace(request, author=None)


async def _reads(asker: User, channel: object) -> bool:
    if isinstance(channel, discord.DMChannel):
        return channel.recipient == asker
    if not isinstance(channel, Channel):
        return False
    # Without the members intent the cache knows nothing of roles lost since.
    member = await channel.guild.fetch_member(asker.id)
    allowed = channel.permissions_for(member)
    if isinstance(channel, discord.Thread) and channel.is_private() and not allowed.manage_threads:
        await channel.fetch_member(asker.id)
    return allowed.view_channel and allowed.read_message_history
