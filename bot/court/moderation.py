"""A server's rules, disputes, and its moderators' last word. Every act is logged."""

import datetime as dt
from dataclasses import replace
from typing import Any

from bot.court.cards import Cards, shown
from bot.court.disputes import Disputes
from bot.court.histories import Histories
from bot.court.outbox import Outbox
from bot.court.rewordings import Rewordings
from bot.court.subscriptions import Subscriptions
from bot.court.types import (
    Act,
    Action,
    Card,
    Clock,
    Decision,
    Override,
    ServerRules,
    Viewer,
)
from pipeline.claims.links import links_in
from pipeline.limits import Refused, require_within
from pipeline.types import Rating
from storage.cards import StoredCard, StoredCards
from storage.cases import Cases
from storage.database import Database
from storage.disputes import StoredDispute
from storage.limits import Limit, UsedLimits
from storage.overrides import StoredOverrides
from storage.publishing import OWN_PLATFORMS
from storage.servers import Servers
from storage.xdrafts import XDrafts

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
        rewordings: Rewordings | None = None,
    ) -> None:
        self._db = db
        self._servers = Servers(db)
        self._stored = StoredCards(db)
        self._cases = Cases(db)
        self._limits = UsedLimits(db)
        self._overrides = StoredOverrides(db)
        self._drafts = XDrafts(db)
        self._disputes = Disputes(db, outbox, clock)
        self._rewordings = rewordings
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
        reason, source, now = given_reason(reason), _source(source), self._clock()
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
                raise Refused("You have already disputed this check today.")
            erased = await self._limits.count(Limit.DISPUTES, viewer, now)
            if len(earlier) + erased >= DISPUTES_A_DAY:
                raise Refused(f"You can send {DISPUTES_A_DAY} disputes a day.")
            await self._disputes.open(shown(card), viewer.person, reason, source, channel)
            await self._servers.log(
                viewer, "dispute", card_id, f"{reason} {source or ''}".strip(), now
            )

    async def disputes(self, viewer: Viewer, card_id: int) -> list[StoredDispute]:
        """The open disputes of a check's claim."""
        card = await self.reviewable(viewer, card_id)
        return await self._disputes.waiting(card.place, await self._cases.family_of(card.case))

    async def dismiss(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        """Close every open dispute of a check's claim, and leave its verdict."""
        async with self._db.transaction():
            card = await self.reviewable(viewer, card_id)
            await self._dismiss(viewer, await self.disputes(viewer, card_id), reason)
        return shown(card)

    async def dismiss_one(self, viewer: Viewer, dispute_id: int, reason: str) -> None:
        _require_moderator(viewer)
        async with self._db.transaction():
            waiting = await self._disputes.waiting(viewer.place)
            await self._dismiss(viewer, [each for each in waiting if each.id == dispute_id], reason)

    async def approve(self, viewer: Viewer, card_id: int, *, approved: bool = True) -> Card:
        """A person stands behind the bot's rating, until that changes."""
        async with self._db.transaction():
            card = await self.reviewable(viewer, card_id)
            rating = card.verdicts[-1][2].rating
            if viewer.editor and viewer.person.platform not in OWN_PLATFORMS:
                raise Refused(
                    "A server's own moderators approve its checks, with /verdict approve."
                )
            if card.override:
                raise Refused("A person's decision stands on that check. Correct or restore it.")
            if rating is None:
                raise Refused("That check is Unverified. To give it a rating, correct it.")
            rating = rating if approved else None
            await self._stored.approve(card.case, card.place, rating)
            action = "approve" if approved else "unapprove"
            await self._servers.log(viewer, action, card_id, _label(shown(card)), self._clock())
        return shown(replace(card, approved=rating))

    async def correct(
        self, viewer: Viewer, card_id: int, rating: Rating, reason: str, source: str | None = None
    ) -> Card:
        reason = given_reason(reason)
        override = Override(rating, reason, self._clock(), _source(source), editor=viewer.editor)
        return await self._overrule(viewer, card_id, "correct", override, reason)

    async def withdraw(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        override = Override(None, given_reason(reason), self._clock(), editor=viewer.editor)
        return await self._overrule(viewer, card_id, "withdraw", override, override.reason)

    async def restore(self, viewer: Viewer, card_id: int, reason: str) -> Card:
        """Undo a correction or a withdrawal: the bot's own verdict shows again."""
        return await self._overrule(viewer, card_id, "restore", None, given_reason(reason))

    async def audit(self, viewer: Viewer, limit: int = 20) -> list[Act]:
        _require_moderator(viewer)
        return await self._servers.audit(viewer.place, limit)

    async def reviewable(self, viewer: Viewer, card_id: int) -> StoredCard:
        """A private check is closed to moderators too, until its asker disputes it."""
        _require_moderator(viewer)
        opened = viewer.editor or await self._servers.is_disputed(viewer.place, card_id)
        card = await self._stored.get(card_id) if opened else None
        card = card or await self._cards.visible(card_id, viewer)
        if card.place != viewer.place:
            raise Refused("That can be done only in the server where the check was made.")
        return card

    async def conclude(
        self,
        viewer: Viewer,
        action: Action,
        before: StoredCard,
        cases: list[int],
        reason: str,
        source: str | None = None,
    ) -> Card:
        """Inside the transaction of an act on these cases: show it, close disputes, and log it."""
        for case in cases:
            await self._outbox.refresh(case, place=viewer.place)
        disputes = await self._disputes.waiting(viewer.place, cases)
        await self._disputes.close(disputes, Decision(action, reason, viewer.editor))
        new = shown(await self.reviewable(viewer, before.id))
        detail = f"{_label(shown(before))} → {_label(new)}: {reason} {source or ''}".strip()
        await self._servers.log(viewer, action, before.id, detail, self._clock())
        return new

    async def _dismiss(self, viewer: Viewer, disputes: list[StoredDispute], reason: str) -> None:
        reason = given_reason(reason)
        if not disputes:
            raise Refused("No dispute of that check is open.")
        await self._disputes.close(disputes, Decision("dismiss", reason, viewer.editor))
        await self._servers.log(viewer, "dismiss", disputes[0].card, reason, self._clock())

    async def _overrule(
        self, viewer: Viewer, card_id: int, action: Action, override: Override | None, reason: str
    ) -> Card:
        """It holds in this server for every card of that claim, in any words, and later ones."""
        family, reworded = await self._reach(await self.reviewable(viewer, card_id), override)
        carried = override and replace(override, origin=family)
        async with self._db.transaction():
            before = await self.reviewable(viewer, card_id)
            if not (override or before.override):
                raise Refused("No moderator has changed that verdict.")
            changes: dict[int, Override | None] = {
                **dict.fromkeys(await self._overrides.carried(viewer.place, family)),
                **dict.fromkeys(reworded, carried),
                **dict.fromkeys(await self._cases.family_of(before.case), override),
            }
            for case, new in changes.items():
                old = await self._overrides.of(case, viewer.place)
                await self._stored.override(case, viewer.place, new)
                await self._histories.correct(case)
                await self._drafts.outdate_case(case, viewer.place)
                await self._subscriptions.announce_override(
                    replace(before, case=case, override=old)
                )
            source = override.source if override else None
            return await self.conclude(viewer, action, before, [*changes], reason, source)

    async def _reach(self, card: StoredCard, override: Override | None) -> tuple[str, list[int]]:
        """The claim's family, and the cases asked in other words that the override would cover."""
        if (case := await self._cases.get(card.case)) is None:
            raise Refused("That check has just been erased.")
        family = case.family or case.key
        if not (override and self._rewordings):
            return family, []
        return family, await self._rewordings.asked(case, card.place)


def _require_moderator(viewer: Viewer) -> None:
    if not (viewer.editor or (viewer.moderator and viewer.server)):
        raise Refused("Only a moderator of this server can do that.")


def given_reason(reason: str) -> str:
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
