"""Getting the outbox's notices into Discord, once each, whatever has changed in the meantime."""

import asyncio
import json
import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

import aiohttp
import discord
from cachetools import TTLCache

from bot.court.interfaces import ChatCourt
from bot.court.types import Answer, Dispute, Notice, Request, Route, TryLater, Undeliverable
from bot.discord.render import messages
from bot.discord.render.messages import CANNOT_SEE, Message

log = logging.getLogger(__name__)
CHECKING = "Checking…"
NOT_HERE = (
    "There is something in that which I will not check here. The reason is in the asker's direct "
    "messages, and a private /check gives it too."
)
_PRIVATE = "ephemeral"
_CLOSED_DMS = {50007, 50278}
_DEAD_TOKEN = {50027, 10015}
_MESSAGE_GONE, _NO_HISTORY, _DMS_TOO_FAST, _ARCHIVED = 10008, 160002, 40003, 50083
_LOOK_BACK = 50
_NETWORK = (aiohttp.ClientError, OSError)


@dataclass(frozen=True, slots=True)
class Address:
    """Where an answer goes. It is stored with the request, so that it outlives a restart."""

    channel: int
    message: int | None = None
    """The message to reply to."""
    token: str | None = None
    """An interaction's token, which works for fifteen minutes."""
    response: int = 0
    """The "thinking" message that the token can edit."""
    about: str = ""
    """For an answer by direct message: the link of the question, which was asked elsewhere."""
    blind: bool = False
    """The asker replied to a message that the bot could not read."""

    def written(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def read(cls, text: str) -> "Address":
        return cls(**json.loads(text))


async def reply(
    client: discord.Client, to: Address, message: Message, nonce: str
) -> discord.Message:
    """Send by the channel's id alone, so that a cold cache makes no difference."""
    channel = client.get_partial_messageable(to.channel)
    if to.message:
        asked = discord.MessageReference(
            message_id=to.message, channel_id=to.channel, fail_if_not_exists=False
        )
        try:
            return await channel.send(**message.fields(), nonce=nonce, reference=asked)
        except discord.HTTPException as error:
            if error.code != _NO_HISTORY:
                raise
    return await channel.send(**message.fields(), nonce=nonce)


class DiscordAdapter:
    """The court's adapter for Discord.

    An answer is edited into its acknowledgement, and an edit can be repeated harmlessly. A new
    message carries a nonce, which Discord remembers for only a few minutes, so a second attempt
    also looks for the first one in the channel.
    """

    def __init__(self, client: discord.Client, court: ChatCourt, operator_channel: int) -> None:
        self._client = client
        self._court = court
        self._operator_channel = operator_channel
        self._acknowledgements: TTLCache[str, asyncio.Future[int | None]] = TTLCache(10_000, 3600)

    async def submit(self, request: Request) -> bool:
        """Store a request, and only then acknowledge it. False if the asker's DMs are closed."""
        sent = self._acknowledgements[request.key] = asyncio.get_running_loop().create_future()
        to, acknowledgement = Address.read(request.address), None
        try:
            if await self._court.submit(request):
                checking = Message(f"{CHECKING} {to.about}".strip())
                said = await reply(self._client, to, checking, f"a{request.key}")
                acknowledgement = said.id
        except (discord.HTTPException, *_NETWORK) as error:
            log.warning("Could not acknowledge in channel %s: %s", to.channel, error)
            return getattr(error, "code", None) not in _CLOSED_DMS
        finally:
            sent.set_result(acknowledgement)
        return True

    async def deliver(self, notice: Notice) -> str | None:
        if self._client.is_closed():
            raise TryLater("not connected to Discord")
        try:
            if isinstance(notice.body, Answer):
                return await self._answer_reopening(notice, notice.body)
            return await self._announce(notice)
        except discord.HTTPException as error:
            # A locked thread or a lost permission may pass, and a later correction must land.
            shut_out = error.code == _ARCHIVED or error.status == 403
            if shut_out and isinstance(notice.body, Answer) and notice.body.replaces:
                log.info("A card cannot be edited for now: code %d.", error.code)
                return notice.body.replaces
            raise _meaning(error) from None
        except _NETWORK as error:
            # Not the error's own text, which may hold an interaction's token.
            raise TryLater(f"could not reach Discord ({type(error).__name__})", 15) from None

    async def _answer_reopening(self, notice: Notice, answer: Answer) -> str:
        """A quiet thread archives itself. A new message reopens it, but an edit is refused."""
        try:
            return await self._answer(notice, answer)
        except discord.HTTPException as error:
            if error.code != _ARCHIVED:
                raise
            thread = await self._client.fetch_channel(Address.read(notice.to.id).channel)
            # A moderator's lock stands, even where the bot has the permission to lift it.
            if not isinstance(thread, discord.Thread) or thread.locked:
                raise
        await thread.edit(archived=False)
        return await self._answer(notice, answer)

    async def _answer(self, notice: Notice, answer: Answer) -> str:
        request = answer.request
        if answer.withheld and request.asker.server and not request.private:
            if not answer.replaces:
                await self._tell_why(notice, answer)
            answer = replace(answer, note=NOT_HERE)
        to, message = Address.read(notice.to.id), messages.answer(answer)
        if to.blind and not (answer.cards or answer.quote) and answer.verdict:
            message = Message(CANNOT_SEE)
        message = replace(message, content=f"{message.content} {to.about}".strip())
        if answer.replaces == _PRIVATE:
            await self._edit_response(to, message)
            return _PRIVATE
        if answer.replaces:
            return await self._edit(*map(int, answer.replaces.split("/")), message=message)
        if to.token:
            return await self._respond(notice, answer.request, to, message)
        pending = self._acknowledgements.pop(answer.request.key, None)
        earlier = await asyncio.shield(pending) if pending else None
        if earlier := earlier or await self._find(to, lambda mine: _stands_for(mine, to)):
            try:
                return await self._edit(to.channel, earlier, message=message)
            except discord.NotFound as error:
                if error.code != _MESSAGE_GONE:
                    raise
        return await self._send(notice, to, message)

    async def _tell_why(self, notice: Notice, answer: Answer) -> None:
        """Closed direct messages must not leave the channel with "Checking…"."""
        why = replace(notice, nonce=f"w{notice.nonce[1:]}")
        with suppress(discord.Forbidden):
            to = await self._dm(int(answer.request.asker.person.id))
            await self._send(why, to, messages.panel("Not checked", answer.note or ""))

    async def _respond(
        self, notice: Notice, request: Request, to: Address, message: Message
    ) -> str:
        try:
            shown = await self._edit_response(to, message)
        except discord.HTTPException as error:
            if error.code not in _DEAD_TOKEN:
                raise
        else:
            return _PRIVATE if shown.flags.ephemeral else f"{to.channel}/{shown.id}"
        asker = int(request.asker.person.id)
        late = replace(message, content=f"<@{asker}> asked a while ago. {message.content}".strip())
        return await self._send(notice, await self._dm(asker) if request.private else to, late)

    async def _announce(self, notice: Notice) -> str | None:
        if isinstance(notice.body, Dispute) and (review := notice.body.replaces):
            return await self._edit(*map(int, review.split("/")), message=messages.render(notice))
        match notice.to.route:
            case Route.DM:
                to = await self._dm(int(notice.to.id))
            case Route.CHANNEL:
                to = Address(int(notice.to.id))
            case _:
                to = Address(self._operator_channel)
        return await self._send(notice, to, messages.render(notice)) if to.channel else None

    async def _send(self, notice: Notice, to: Address, message: Message) -> str:
        mark = f"ref {zlib.crc32(notice.nonce.encode()):08x}"
        for last in message.embeds[-1:]:
            last.set_footer(text=" · ".join(filter(None, [last.footer.text, mark])))
        earlier = notice.retried and await self._find(to, lambda mine: _bears(mine, mark))
        sent = earlier or (await reply(self._client, to, message, notice.nonce)).id
        return f"{to.channel}/{sent}"

    async def _edit(self, channel: int, id: int, *, message: Message) -> str:
        target = self._client.get_partial_messageable(channel).get_partial_message(id)
        await target.edit(**message.fields())
        return f"{channel}/{id}"

    async def _edit_response(self, to: Address, message: Message) -> discord.WebhookMessage:
        application = self._client.application_id or 0
        webhook = discord.Webhook.partial(application, to.token or "", client=self._client)
        return await webhook.edit_message(to.response, **message.fields())

    async def _dm(self, user: int) -> Address:
        return Address((await self._client.create_dm(discord.Object(user))).id)

    async def _find(self, to: Address, wanted: Callable[[discord.Message], bool]) -> int | None:
        """One of the bot's own messages, among the latest or those just after the question."""
        channel = self._client.get_partial_messageable(to.channel)
        after = discord.Object(to.message) if to.message else None
        try:
            async for message in channel.history(limit=_LOOK_BACK, after=after):
                if message.author == self._client.user and wanted(message):
                    return message.id
        except discord.Forbidden:
            pass
        return None


def _stands_for(mine: discord.Message, to: Address) -> bool:
    if to.about:
        return mine.content.endswith(to.about)
    return mine.reference is not None and mine.reference.message_id == to.message


def _bears(mine: discord.Message, mark: str) -> bool:
    return any((embed.footer.text or "").endswith(mark) for embed in mine.embeds)


def _meaning(error: discord.HTTPException) -> Exception:
    """Whether waiting can help. With closed DMs, a lost permission or a deleted card it cannot."""
    reason = f"Discord answered {error.status}, code {error.code}: {error.text[:200]}"
    revoked = error.status == 401 and error.code not in _DEAD_TOKEN
    if revoked or error.status == 429 or error.status >= 500 or error.code == _DMS_TOO_FAST:
        return TryLater(reason)
    if error.status == 400 and error.code not in (_ARCHIVED, *_CLOSED_DMS):
        log.error("Discord refused a message as invalid. %s", reason)
    return Undeliverable(reason)
