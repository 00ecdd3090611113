"""Sends approved drafts, each at most once.

X has no idempotency key. So an attempt is recorded before it is made, and one whose result is
unknown is looked for on X before it is made again. A reply is known by the post that it answers,
never by its text, which is the same for everyone who asks the same thing.
"""

import datetime as dt
import logging
import re

from bot.court.types import Clock
from bot.x.client import XClient
from bot.x.trouble import Duplicate, Rejected, Unsure, Wait
from storage.xdrafts import GOODBYE, Draft, Kind, State, XDrafts
from storage.xmentions import XMentions

log = logging.getLogger(__name__)

_SETTLING = dt.timedelta(seconds=30)
"""A new post takes a moment to show in a timeline."""
_LONGEST_LAG = dt.timedelta(minutes=15)
_UNSEEN = "X has this text, but does not show it as sent."


class Sender:
    def __init__(self, client: XClient, drafts: XDrafts, mentions: XMentions, clock: Clock) -> None:
        self._client = client
        self._drafts = drafts
        self._mentions = mentions
        self._clock = clock

    async def send(self, draft: Draft) -> None:
        """Raises `Wait` if it has to stay in the queue."""
        if draft.state is State.SENDING:
            if not await self._has_settled(draft):
                return
            if posted := await self._find(draft):
                await self._finish(draft, State.SENT, posted=posted)
                return
        try:
            try:
                posted = await self._attempt(draft, draft.text)
            except Duplicate:
                # What X already has may be an earlier attempt that is slow to show, even where
                # another draft had the same text: X does not always refuse a repeat.
                if draft.state is State.SENDING and draft.outcome != _UNSEEN:
                    await self._drafts.finish(draft.id, State.SENDING, outcome=_UNSEEN)
                    return
                posted = await self._after_duplicate(draft)
        except Rejected as refusal:
            log.warning("Draft %d was not sent. %s", draft.id, refusal)
            await self._finish(draft, State.DROPPED, outcome=str(refusal))
        except Wait as wait:
            if not isinstance(wait, Unsure):
                await self._drafts.finish(draft.id, draft.state, outcome=draft.outcome)
            raise
        else:
            await self._finish(draft, State.SENT, posted=posted)

    async def _has_settled(self, draft: Draft) -> bool:
        """Whether X has had the time to show the last attempt."""
        if draft.tried is None:
            return True
        now = self._clock()
        if now < draft.tried:
            # The clock was set back, so the wait is counted afresh.
            await self._drafts.begin(draft.id, draft.text, now)
            return False
        return now - draft.tried >= (_LONGEST_LAG if draft.outcome == _UNSEEN else _SETTLING)

    async def _after_duplicate(self, draft: Draft) -> str:
        if draft.kind is not Kind.REPLY:
            raise Rejected("X already has this text.")
        # Two people who ask the same thing get the same words, which X refuses.
        number = f" ({draft.id % 1000})"
        return await self._find(draft) or await self._attempt(
            draft, draft.text.removesuffix(number) + number
        )

    async def _attempt(self, draft: Draft, text: str) -> str:
        if not await self._drafts.begin(draft.id, text, self._clock()):
            raise Rejected("It was withdrawn.")
        if draft.kind is Kind.POST:
            return await self._client.publish(text)
        if draft.kind is Kind.DM:
            return await self._client.message(text, draft.person or "")
        mention = await self._mentions.get(draft.mention or "")
        if mention is None:
            raise Rejected("Its mention was erased.")
        return await self._client.reply(text, mention.id, mention.bystanders)

    async def _find(self, draft: Draft) -> str | None:
        """The id under which an earlier attempt arrived, if one did."""
        me, words = await self._client.me(), _words(draft.text)
        if draft.kind is Kind.DM:
            since = draft.created - _SETTLING
            messages = await self._client.conversation(draft.person or "")
            sent = (m for m in messages if m.sender == me.id and m.time >= since)
            alike = [m.id for m in sent if _words(m.text) == words]
        else:
            posts = await self._client.own_posts(since_id=draft.mention)
            if draft.kind is Kind.REPLY:
                return next((post.id for post in posts if post.parent == draft.mention), None)
            alike = [post.id for post in posts if _words(post.text) == words]
        # The same words may have been said before, and those belong to another draft.
        taken = await self._drafts.posted_among(alike)
        return next((id for id in alike if id not in taken), None)

    async def _finish(
        self, draft: Draft, state: State, *, posted: str | None = None, outcome: str | None = None
    ) -> None:
        if draft.key.startswith(GOODBYE):
            await self._drafts.delete(draft.id)
        else:
            await self._drafts.finish(draft.id, state, posted=posted, outcome=outcome)


def _words(text: str) -> list[str]:
    """X rewrites links, so they are left out of a comparison."""
    return re.sub(r"https?://\S+", "", text).split()
