"""Erasing what came from X: when it is deleted there, when it is old, and when asked to."""

from collections.abc import Collection
from typing import Any

from bot.court.interfaces import XCourt
from bot.court.types import Person
from bot.x.client import XClient
from bot.x.drafting import PLATFORM
from storage.xdrafts import GOODBYE, State
from storage.xmentions import Wish
from storage.xstore import XStore

_BATCH = 20
"""Small, because a look-up starts only if the cap could pay for all of it."""


async def held_about(store: XStore, person: Person) -> dict[str, Any]:
    """What X's own tables hold. It needs no keys, so the command line can ask too."""
    if person.platform != PLATFORM:
        return {}
    return {
        "x_wish": await store.mentions.wish(person.id),
        "x_mentions": [mention.id for mention in await store.mentions.by(person.id)],
        "x_sent": [draft.text for draft in await store.drafts.to(person.id)],
    }


class Retention:
    def __init__(self, court: XCourt, client: XClient) -> None:
        self._court = court
        self._client = client
        self._drafts = court.x_store.drafts
        self._mentions = court.x_store.mentions

    async def purge(self) -> None:
        """Erase what is past `x.keep`, then whatever X no longer shows. Each post: once a day."""
        now, settings = self._court.clock(), self._court.settings
        cutoff = now - min(settings.x.keep, settings.storage.retention)
        await self._erase(await self._mentions.older_than(cutoff))
        await self._drafts.prune(cutoff)
        posts = await self._mentions.unseen(now.date())
        for start in range(0, len(posts), _BATCH):
            batch = posts[start : start + _BATCH]
            await self._erase_posts(await self._client.missing(batch))
            await self._mentions.mark_seen(batch, now.date())

    async def export(self, person: Person) -> dict[str, Any]:
        return await held_about(self._court.x_store, person)

    async def erase(self, person: Person) -> None:
        """Everything but an opt-out, which could not be honoured if it were forgotten."""
        if person.platform != PLATFORM:
            return
        await self._erase_posts(await self._mentions.written_by(person.id))
        await self._mentions.disown(person.id)
        await self._erase([mention.id for mention in await self._mentions.by(person.id)])
        for draft in await self._drafts.to(person.id):
            # A goodbye on its way deletes itself, and the day's cap may allow no other.
            on_its_way = draft.state in (State.APPROVED, State.SENDING)
            if not (on_its_way and draft.key.startswith(GOODBYE)):
                await self._drafts.delete(draft.id)
        if await self._mentions.wish(person.id) is not Wish.STOP:
            await self._mentions.set_wish(person.id, None)

    async def _erase_posts(self, posts: Collection[str]) -> None:
        await self._erase([*posts, *await self._mentions.holding(posts)])

    async def _erase(self, ids: Collection[str]) -> None:
        if ids:
            await self._court.privacy.purge(PLATFORM, list(ids))
            await self._mentions.delete(ids)
