"""Following a check, a person or a topic, and telling those who do."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bot.court.cards import Cards, shown
from bot.court.outbox import Outbox
from bot.court.types import (
    Cause,
    Clock,
    Destination,
    Interest,
    NewRuling,
    Person,
    Route,
    Subscription,
    Update,
    Viewer,
)
from pipeline.exfake.source import TOPICS
from pipeline.limits import Refused, require_within
from pipeline.types import FactCheck
from storage.cards import StoredCard, StoredCards
from storage.database import Database
from storage.subscriptions import StoredSubscriptions

MOST = 200
"""People and topics followed by one person, or by one server's channels. Checks expire anyway."""
SUBJECT_CHARS = 80
RULINGS_AN_HOUR = 5
"""For one person or channel. A feed brings a day's or a week's rulings at once."""


class Subscriptions:
    def __init__(self, db: Database, cards: Cards, outbox: Outbox, clock: Clock) -> None:
        self._db = db
        self._stored = StoredSubscriptions(db)
        self._stored_cards = StoredCards(db)
        self._cards = cards
        self._outbox = outbox
        self._clock = clock

    async def add(
        self,
        viewer: Viewer,
        interest: Interest,
        subject: str,
        *,
        channel: str | None = None,
        changes_only: bool = False,
    ) -> Subscription:
        """By DM, or to a channel. Subscribing again only changes how much is sent."""
        if channel and not (viewer.moderator and viewer.server):
            raise Refused("Only a moderator can send updates to a channel.")
        platform = viewer.person.platform
        to, owner = Destination(platform, Route.DM, viewer.person.id), viewer.person.key
        if channel:
            to, owner = Destination(platform, Route.CHANNEL, channel), viewer.place
        subject = " ".join(str(subject).split())
        require_within(len(subject), SUBJECT_CHARS, "That subject")
        async with self._db.transaction():
            if interest is Interest.CHECK:
                subject = await self._followable(subject, viewer, in_public=bool(channel))
            elif not _words(subject):
                raise Refused(f"Name the {interest} to follow.")
            added = await self._stored.add(
                interest, subject, to, owner, changes_only, self._clock()
            )
            if interest is not Interest.CHECK and await self._stored.lasting(owner) > MOST:
                raise Refused(f"That would be over {MOST} subscriptions. Remove one first.")
        return added

    async def of(self, viewer: Viewer) -> list[Subscription]:
        """The viewer's own, and for a moderator those of the server's channels."""
        own = await self._stored.owned(viewer.person.key, Route.DM)
        if viewer.moderator and viewer.server:
            own += await self._stored.owned(viewer.place, Route.CHANNEL)
        return own

    async def remove(self, viewer: Viewer, id: int) -> Subscription:
        for subscription in await self.of(viewer):
            if subscription.id == id:
                await self._stored.remove(subscription)
                return subscription
        raise Refused("You have no such subscription.")

    async def clear(self, person: Person) -> int:
        async with self._db.transaction():
            own = await self.of(Viewer(person))
            for subscription in own:
                await self._stored.remove(subscription)
        return len(own)

    async def announce_look(
        self, case: int, since: dt.datetime | None, *, only_private: bool = False
    ) -> None:
        """The case's latest verdict. `since` leaves out those who asked and followed before it."""
        told = set()
        for subscription, stored in await self._followed(case):
            card = shown(stored)
            # A moderator's word stands in their server, whatever later looks find.
            if card.override or len(card.timeline) < 2 or subscription.to in told:
                continue
            if only_private and not stored.private:
                continue
            if since and max(stored.verdicts[0][0], subscription.since) < since:
                continue
            update = Update(card, card.timeline[-2], card.timeline[-1].cause)
            if update.changed or not subscription.changes_only:
                told.add(subscription.to)
                await self._outbox.post(subscription.to, update)

    async def announce_override(self, before: StoredCard) -> None:
        """`before` is any card of the case in that server, as it was until the moderator acted."""
        followed = await self._followed(before.case, before.place)
        for to, stored in {subscription.to: stored for subscription, stored in followed}.items():
            previous = shown(replace(stored, override=before.override)).timeline[-1]
            await self._outbox.post(to, Update(shown(stored), previous, Cause.MODERATOR))

    async def announce_rulings(self, rulings: Sequence[tuple[FactCheck, str]]) -> None:
        """Each comes with its topic. Nobody is told of a ruling that predates their interest."""
        waiting = await self._stored.awaiting_rulings() if rulings else []
        hour_ago = self._clock() - dt.timedelta(hours=1)
        newest = sorted(rulings, key=lambda each: each[0].published or dt.date.min, reverse=True)
        for check, topic in newest:
            for subscription in waiting:
                new = check.published and check.published >= subscription.since.date()
                if not (new and _concerns(subscription, check, topic)):
                    continue
                if await self._stored.announcements(subscription.to, hour_ago) >= RULINGS_AN_HOUR:
                    continue
                if await self._stored.first_announcement(check.url, subscription.to, self._clock()):
                    ruling = NewRuling(replace(check, text=None), subscription.subject)
                    await self._outbox.post(subscription.to, ruling)

    async def _followable(self, subject: str, viewer: Viewer, *, in_public: bool) -> str:
        if not (number := re.fullmatch(r"#?([0-9]{1,18})", subject)):
            raise Refused("Name the check by its number.")
        card = await self._cards.visible(int(number[1]), viewer)
        if in_public and (card.private or card.place != viewer.place):
            raise Refused("A channel can follow only this server's public checks.")
        return str(card.id)

    async def _followed(
        self, case: int, place: str | None = None
    ) -> list[tuple[Subscription, StoredCard]]:
        following = await self._stored.following(case, place)
        cards = {id: await self._stored_cards.get(int(id)) for id in {s.subject for s in following}}
        return [(each, card) for each in following if (card := cards[each.subject])]


@lru_cache(4096)
def _words(text: str | None) -> frozenset[str]:
    return frozenset(w.removesuffix("s") for w in re.findall(r"\w\w+", (text or "").casefold()))


def _concerns(subscription: Subscription, check: FactCheck, topic: str) -> bool:
    """A person's rulings are by or about them. A topic is one of Ex-Source's, or any words."""
    wanted = _words(subscription.subject)
    if subscription.interest is Interest.PERSON:
        return wanted <= _words(check.speaker) or wanted <= _words(check.statement)
    named = topic in TOPICS and wanted <= _words(topic)
    return named or wanted <= _words(f"{check.statement} {check.title or ''}")
