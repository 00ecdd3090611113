"""A server's rules, disputes, and its moderators' last word. Every act is logged."""

import datetime as dt
from dataclasses import replace
from typing import Any

from bot.court.cards import Cards, shown
from bot.court.histories import Histories
from bot.court.outbox import Outbox
from bot.court.subscriptions import Subscriptions
from bot.court.types import (
    Act,
    Card,
    Clock,
    Destination,
    Dispute,
    Override,
    Route,
    ServerRules,
    Viewer,
)
from pipeline.claims.links import links_in
from pipeline.limits import Refused, require_within
from pipeline.types import Rating
from storage.cards import StoredCard, StoredCards
from storage.cases import Cases
from storage.database import Database
from storage.limits import Limit, UsedLimits
from storage.servers import Servers

REASON_CHARS = 1000
DISPUTES_A_DAY = 10


class Moderation:
    def __init__(
        self,
        db: Database,
        cards: Cards,
        histories: Histories,
        subscriptions: Subscriptions,
        outbox: Outbox,
        clock: Clock,
    ) -> None:
        self._db = db
        self._servers = Servers(db)
        self._stored = StoredCards(db)
        self._cases = Cases(db)
        self._limits = UsedLimits(db)
        self._cards = cards
        self._histories = histories
        self._subscriptions = subscriptions
        self._outbox = outbox
        self._clock = clock

    async def rules(self, viewer: Viewer) -> ServerRules:
        return await self._servers.rules(viewer.place)

    async def configure(self, viewer: Viewer, **changes: Any) -> ServerRules:
        """Change the named fields of `ServerRules`."""
        _require_moderator(viewer)
        async with self._db.transaction():
            old = await self.rules(viewer)
            rules = replace(old, **changes)
            if min(rules.cooldown, rules.quota) < 0:
                raise Refused("A cooldown or a quota cannot be negative. Use 0 for none.")
            if rules != old:
                await self._servers.set_rules(viewer.place, rules)
                detail = "; ".join(f"{name}: {_spelt(value)}" for name, value in changes.items())
                await self._servers.log(viewer, "settings", None, detail, self._clock())
        return rules

    async def dispute(
        self, viewer: Viewer, card_id: int, reason: str, source: str | None = None
    ) -> None:
        reason, source, now = _reason(reason), _source(source), self._clock()
        async with self._db.transaction():
            card = await self._cards.visible(card_id, viewer)
            # The button may be pressed in a DM, but the dispute is for the check's own server.
            viewer = Viewer(viewer.person, shown(card).server)
            if viewer.server is None:
                raise Refused("No moderator sees a direct message. Ask in a server to dispute.")
            if not (channel := (await self.rules(viewer)).review_channel):
                raise Refused("This server has no review channel yet. A moderator can set one.")
            earlier = await self._servers.disputes(viewer, now - dt.timedelta(days=1))
            if card_id in earlier:
                raise Refused("Your dispute of this check is already with the moderators.")
            erased = await self._limits.count(Limit.DISPUTES, viewer, now)
            if len(earlier) + erased >= DISPUTES_A_DAY:
                raise Refused(f"You can send {DISPUTES_A_DAY} disputes a day.")
            to = Destination(viewer.person.platform, Route.CHANNEL, channel)
            await self._outbox.post(to, Dispute(shown(card), viewer.person, reason, source))
            await self._servers.log(
                viewer, "dispute", card_id, f"{reason} {source or ''}".strip(), now
            )

    async def correct(
        self, viewer: Viewer, card_id: int, rating: Rating, reason: str, source: str | None = None
    ) -> Card:
        override = Override(rating, _reason(reason), self._clock(), _source(source))
        return await self._overrule(viewer, card_id, "correct", override, override.reason)

    async def withdraw(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        override = Override(None, _reason(reason), self._clock())
        return await self._overrule(viewer, card_id, "withdraw", override, override.reason)

    async def restore(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        """Undo a correction or a withdrawal: the bot's own verdict shows again."""
        return await self._overrule(viewer, card_id, "restore", None, _reason(reason))

    async def audit(self, viewer: Viewer, limit: int = 20) -> list[Act]:
        _require_moderator(viewer)
        return await self._servers.audit(viewer.place, limit)

    async def _overrule(
        self, viewer: Viewer, card_id: int, action: str, override: Override | None, reason: str
    ) -> Card:
        """It holds for every card of that claim in this server, of any date, and later ones."""
        _require_moderator(viewer)
        async with self._db.transaction():
            before = await self._here(card_id, viewer)
            if not (override or before.override):
                raise Refused("No moderator has changed that verdict.")
            for case in await self._cases.family_of(before.case):
                await self._stored.override(case, viewer.place, override)
                await self._histories.correct(case)
                await self._outbox.refresh(case, place=viewer.place)
                await self._subscriptions.announce_override(replace(before, case=case))
            old, new = shown(before), shown(replace(before, override=override))
            source = override.source if override else None
            detail = f"{_label(old)} → {_label(new)}: {reason} {source or ''}".strip()
            await self._servers.log(viewer, action, card_id, detail, self._clock())
        return new

    async def _here(self, card_id: int, viewer: Viewer) -> StoredCard:
        """A private check is closed to moderators too, until its asker disputes it."""
        disputed = await self._servers.is_disputed(viewer.place, card_id)
        card = await self._stored.get(card_id) if disputed else None
        card = card or await self._cards.visible(card_id, viewer)
        if card.place != viewer.place:
            raise Refused("That can be done only in the server where the check was made.")
        return card


def _require_moderator(viewer: Viewer) -> None:
    if not (viewer.moderator and viewer.server):
        raise Refused("Only a moderator of this server can do that.")


def _reason(reason: str) -> str:
    require_within(len(reason), REASON_CHARS, "That reason")
    if not reason.strip():
        raise Refused("Please give a reason.")
    return reason.strip()


def _source(source: str | None) -> str | None:
    if not (source and source.strip()):
        return None
    if not (links := links_in(source)):
        raise Refused("The source must be a link, such as https://example.org/story.")
    return links[0]


def _label(card: Card) -> str:
    return card.judgement.rating.label if card.judgement.rating else "Unverified"


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return (", ".join(value) if isinstance(value, tuple) else str(value or "")) or "none"
