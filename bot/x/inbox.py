"""Reads mentions and direct messages from where it left off, and hands each over."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from bot.court.admission import Busy
from bot.court.interfaces import XCourt
from bot.court.types import Card, Request
from bot.explaining import explanation
from bot.x import render
from bot.x.client import Identity, XClient
from bot.x.commands import DAY, IN_PUBLIC, Command, Commands, command_in
from bot.x.drafting import Drafter, viewer
from bot.x.locating import Located, Locator, linked_posts, pointed_to
from bot.x.posts import XPost
from bot.x.trouble import Wait
from pipeline.conversation.types import FOLLOW_UPS, Intent
from pipeline.limits import Refused
from storage.limits import Limit
from storage.xmentions import Mention, Wish

log = logging.getLogger(__name__)

_NOTHING_YET = "1"
"""The cursor of an account that nobody has written to: lower than any real id."""


class Inbox:
    def __init__(self, court: XCourt, client: XClient, drafter: Drafter) -> None:
        self._court = court
        self._client = client
        self._drafter = drafter
        self._commands = Commands(court, drafter)
        self._cursors = court.x_store.cursors
        self._drafts = court.x_store.drafts
        self._mentions = court.x_store.mentions
        self._failed: str | None = None

    async def read_mentions(self) -> None:
        me = await self._client.me()
        name = f"x-mentions:{me.id}"
        cursor = await self._cursors.get(name)
        mentions = await self._client.mentions(cursor)
        if cursor is None:
            await self._cursors.set(name, mentions[-1].id if mentions else _NOTHING_YET)
            return
        for index, mention in enumerate(mentions):
            try:
                await self._take(mention, me)
            except (Busy, Wait) as reason:
                log.info("%d mentions wait on X. %s", len(mentions) - index, reason)
                await self._honour_stops(mentions[index:], me)
                return
            except Exception:
                # It gets a second chance, and then must not hold up everyone behind it.
                if self._failed != mention.id:
                    self._failed = mention.id
                    raise
                log.exception("Mention %s is skipped", mention.id)
            await self._cursors.set(name, mention.id)

    async def read_messages(self) -> None:
        me = await self._client.me()
        name = f"x-messages:{me.id}"
        cursor = await self._cursors.get(name)
        messages = await self._client.messages(cursor)
        if cursor is None:
            await self._cursors.set(name, messages[-1].id if messages else _NOTHING_YET)
            return
        for message in messages:
            if message.sender not in ("", me.id) and not message.in_group:
                await self._commands.obey(
                    command_in(message.text),
                    message.sender,
                    said_in=message.id,
                    about=list(linked_posts(message.text).values()),
                    dm=True,
                )
            await self._cursors.set(name, message.id)

    async def _honour_stops(self, waiting: Sequence[XPost], me: Identity) -> None:
        """An opt-out does not wait its turn."""
        for post in waiting:
            if _addressed(post, me) and command_in(post.text) is Command.STOP:
                await self._commands.stop(post.author)

    async def _take(self, post: XPost, me: Identity) -> None:
        """Safe to repeat, since a crash may come before the cursor has moved."""
        if not _addressed(post, me):
            return
        command, targets = command_in(post.text), pointed_to(post)
        if command in IN_PUBLIC:
            await self._commands.obey(
                command, post.author, said_in=post.id, about=targets, dm=False
            )
            return
        # "Thanks", said to the bot's reply, holds its handle without asking it anything.
        locator = Locator(me.handle, self._client.look_up, self._court.workers)
        intent = Intent.NONE
        if post.parent_author == me.id and targets == [post.parent] and not command:
            intent = await self._court.followups.intent(locator.words_of(post))
        asks = command is Command.AGAIN or intent is not Intent.NONE
        summoned = me.handle.lower() in post.typed or asks
        edited = any(m.id != post.id for m in await self._mentions.versions(post.original))
        stale = self._court.clock() - post.time > DAY
        if not summoned or edited or stale or await self._mentions.wish(post.author) is Wish.STOP:
            return
        bystanders = tuple(id for id in post.mentioned if id not in (me.id, post.author))
        under = targets[0] if targets else post.id
        mention = Mention(post.id, post.original, post.author, under, bystanders, post.time)
        if await self._over_limit(mention):
            await self._leave_unanswered(mention)
            return
        try:
            if intent in FOLLOW_UPS:
                await self._explain(mention, intent)
            elif intent is Intent.QUESTION:
                await self._ask(mention, post, Located(post, locator.words_of(post)), me)
            else:
                await self._ask(mention, post, await locator.locate(post), me)
        except Busy:
            raise
        except Refused as refusal:
            await self._mentions.add(mention, {}, self._court.clock().date())
            await self._drafter.reply(mention, render.note_text(str(refusal)))

    async def _ask(
        self, mention: Mention, post: XPost, found: Located | None, me: Identity
    ) -> None:
        if found is None:
            raise Refused("I cannot see that post. It may be deleted or protected.")
        if found.post.author == me.id:
            await self._say_again(mention, found.post)
            return
        if not found.text and not found.post.images:
            raise Refused("I see no text to check. Mention me with a claim, a link or a picture.")
        held = {p.id: p.author for p in (found.post, found.context) if p and p.author != me.id}
        await self._mentions.add(mention, held, self._court.clock().date())
        await self._court.submit(_request(post, found, me))

    async def _say_again(self, mention: Mention, own: XPost) -> None:
        """The bot's own words are never a claim: asking under them asks how the check stands."""
        card = await self._card_under(mention, own.id)
        await self._drafter.reply(mention, render.card_reply(card), card)

    async def _explain(self, mention: Mention, intent: Intent) -> None:
        card = await self._card_under(mention, mention.under)
        await self._drafter.reply(mention, render.explanation_text(explanation(card, intent)), card)

    async def _card_under(self, mention: Mention, own: str) -> Card:
        """The check that one of the bot's posts showed, which becomes this mention's too."""
        id = await self._drafts.card_posted_as(own)
        if id is None:
            raise Refused("I have no check under this post. Mention me under the claim itself.")
        card = await self._court.cards.get(id, viewer(mention.person))
        await self._mentions.add(replace(mention, card=id), {}, self._court.clock().date())
        return card

    async def _over_limit(self, mention: Mention) -> bool:
        def answered(others: list[Mention]) -> int:
            return sum(
                m.answered and m.id != mention.id and mention.time - m.time < DAY for m in others
            )

        limits, used = self._court.settings.x, self._court.x_store.limits
        erased = await used.count(Limit.REPLIES, viewer(mention.person), mention.time)
        return (
            answered(await self._mentions.under(mention.under)) >= limits.replies_per_post
            or answered(await self._mentions.by(mention.person)) + erased
            >= limits.replies_per_person
        )

    async def _leave_unanswered(self, mention: Mention) -> None:
        """It gets no reply, but its author can still follow the check that others started."""
        card = next((m.card for m in await self._mentions.under(mention.under) if m.card), None)
        unanswered = replace(mention, answered=False, card=card)
        await self._mentions.add(unanswered, {}, self._court.clock().date())
        if card and await self._mentions.wish(mention.person) is Wish.FOLLOW:
            await self._drafter.follow(mention.person, card)


def _addressed(post: XPost, me: Identity) -> bool:
    """X copies the bot's handle into every reply of a thread that it was called to."""
    to_bot = me.handle.lower() in post.typed or post.parent_author == me.id
    # With no author, neither an opt-out nor a limit could be kept.
    return to_bot and post.author not in ("", me.id) and not post.repost


def _request(mention: XPost, found: Located, me: Identity) -> Request:
    asked_about = found.post.id != mention.id and me.handle.lower() not in found.post.typed
    return Request(
        key=mention.id,
        asker=viewer(mention.author),
        text=found.text,
        address=mention.id,
        context=found.context.text if found.context else "",
        images=found.post.images,
        # A claim typed to the bot is a question, and says nothing of whoever asks it.
        author=viewer(found.post.author).person if asked_about and found.post.author else None,
        post=found.post.id,
        source_url=found.post.url,
        date=found.post.time.date(),
        publishable=True,
    )
