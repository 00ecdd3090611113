"""Turns what the court has to say into drafts. It never calls X, so X cannot hold the court up."""

import hashlib
import logging

from bot import wording
from bot.court.interfaces import XCourt
from bot.court.types import Answer, Card, Interest, Notice, Person, Route, Update, Viewer
from bot.x import render
from pipeline.limits import Refused
from storage.xdrafts import Draft, Kind, State
from storage.xmentions import Mention, Wish

log = logging.getLogger("bot.x.desk")

PLATFORM = "x"
NOT_HERE = "I will not check that here. Send me “follow” and ask again, to hear why in private."


def viewer(person: str) -> Viewer:
    """All of X is one public place, with one set of checks and histories."""
    return Viewer(Person(PLATFORM, person), server=PLATFORM)


class Drafter:
    def __init__(self, court: XCourt) -> None:
        self._court = court
        self._settings = court.settings.x
        self._drafts = court.x_store.drafts
        self._mentions = court.x_store.mentions
        # The first rendering imports the counting library, which must not stall a running bot.
        render.note_text("")

    async def deliver(self, notice: Notice) -> str | None:
        body, person = notice.body, notice.to.id
        if isinstance(body, Answer):
            await self._answer(body)
            # A reference brings each later version of the answer here too.
            return body.request.key
        if isinstance(body, Update) and notice.to.route is Route.DM:
            key = f"{person}:{_news_in(body)}"
            await self._add(key, Kind.DM, render.update_text(body), body.card, person)
        return None

    async def reply(self, mention: Mention, text: str, card: Card | None = None) -> None:
        if not mention.person:
            return  # its author has erased their data, and with it the record of their reply
        key = f"reply:{mention.id}"
        async with self._court.x_store.transaction():
            if card:
                opening = (
                    wording.title(card) if card.override else f"{wording.label(card.judgement)} ·"
                )
                await self._drafts.outdate(key, opening)
            await self._add(key, Kind.REPLY, text, card, mention.person, mention.id)

    async def confirm(self, key: str, person: str, text: str) -> None:
        """Answer a command by direct message. It holds no verdict, so it needs no review."""
        state = State.DRY_RUN if self._settings.mode == "dry-run" else State.APPROVED
        await self._file(Draft(key, Kind.DM, text, state, self._court.clock(), person=person))

    async def follow(self, person: str, card: int) -> bool:
        """Send a check's later steps to someone. False if the check is no longer kept."""
        try:
            await self._court.subscriptions.add(viewer(person), Interest.CHECK, str(card))
        except Refused:
            return False
        return True

    async def _answer(self, answer: Answer) -> None:
        mention = await self._mentions.get(answer.request.key)
        if mention is None:
            return
        if answer.withheld and not answer.cards:
            # X allows a direct message only to someone who has asked for them.
            if await self._mentions.wish(mention.person) is Wish.FOLLOW:
                await self.confirm(f"withheld:{mention.id}", mention.person, answer.note or "")
            else:
                await self.reply(mention, render.note_text(NOT_HERE))
            return
        if not answer.cards:
            quote, note = answer.quote, answer.note or ""
            await self.reply(
                mention, render.passage_text(quote) if quote else render.note_text(note)
            )
            return
        card = answer.cards[0]
        text = render.card_reply(
            card, screenshot=answer.read is not None, several=len(answer.cards) > 1
        )
        async with self._court.x_store.transaction():
            # An unsent answer to "why?" is outdated with the verdict, and gives way to the new one.
            for each in (mention, *await self._mentions.answered_with(card.id)):
                await self.reply(each, text, card)
            for person in await self._mentions.set_card(mention.id, card.id):
                if await self._mentions.wish(person) is Wish.FOLLOW:
                    await self.follow(person, card.id)
        if answer.replaces and len(card.timeline) > 1 and card.timeline[-1].time > card.asked:
            await self._publish(Update(card, card.timeline[-2], card.timeline[-1].cause))

    async def _publish(self, update: Update) -> None:
        wanted = self._settings.timeline
        if wanted == "updates" or (wanted == "corrections" and update.changed):
            key = f"timeline:{_news_in(update)}"
            await self._add(key, Kind.POST, render.post_text(update), update.card)

    async def _add(
        self,
        key: str,
        kind: Kind,
        text: str,
        card: Card | None,
        person: str | None = None,
        mention: str | None = None,
    ) -> None:
        if person and await self._mentions.wish(person) is Wish.STOP:
            return
        states = {"review": State.PENDING, "auto": State.APPROVED, "dry-run": State.DRY_RUN}
        state, now = states[self._settings.mode], self._court.clock()
        claim, card_id = (card.judgement.claim, card.id) if card else ("", None)
        rating = card.judgement.rating if card and not card.override else None
        await self._file(
            Draft(key, kind, text, state, now, claim, person, mention, card_id, rating=rating)
        )

    async def _file(self, draft: Draft) -> None:
        if await self._drafts.add(draft) and draft.state is State.DRY_RUN:
            log.info("Dry run, so this %s is not sent: %r", draft.kind, draft.text)


def _news_in(update: Update) -> str:
    """The same for all cards of one claim, since nobody needs its news twice."""
    news = (update.card.judgement.claim, update.card.timeline[-1].time, update.cause)
    return hashlib.sha256(repr(news).encode()).hexdigest()[:24]
