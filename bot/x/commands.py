"""The few words that people on X can say to the bot, by direct message or in a mention."""

import datetime as dt
import re
from collections.abc import Sequence
from enum import Enum

from bot.court.interfaces import XCourt
from bot.x import render
from bot.x.drafting import Drafter, viewer
from pipeline.limits import Refused
from storage.limits import Limit
from storage.xdrafts import GOODBYE, Kind
from storage.xmentions import Wish

DAY = dt.timedelta(days=1)
HELP = (
    "I am an automated fact-checker. Mention me under a post, or with a claim or a link.\n"
    "follow: get later looks at your checks here\n"
    "stop: no more replies or messages\n"
    "forget me: erase everything about you\n"
    "join, leave, history: a private record of how your own posts fare when checked"
)


class Command(Enum):
    """Each value must match the whole message, so "Stop the Steal was ..." stays a claim."""

    STOP = (
        r"(?:stop|unsubscribe|unfollow|opt ?out)(?: (?:it|this|that|now|all|me))?"
        r"|stop (?:\w+ing)(?: to)?(?: me)?(?: \w+)?|leave me alone"
    )
    START = r"start|resume"
    FOLLOW = r"(?:follow|subscribe)(?: (?:it|this|that))?"
    FORGET = r"forget (?:about )?me|(?:delete|erase) my data"
    AGAIN = r"(?:any )?(?:updates?|news)(?: on this)?|check again"
    JOIN = r"join"
    LEAVE = r"leave"
    HISTORY = r"(?:my )?(?:history|legitimacy)"


IN_PUBLIC = frozenset({Command.STOP, Command.START, Command.FOLLOW, Command.FORGET})


def command_in(text: str) -> Command | None:
    words = re.findall(r"[^\W_]+", re.sub(r"https?://\S+|@\w+", " ", text.lower()))
    said = " ".join(word for word in words if word not in ("please", "pls", "thanks"))
    return next((command for command in Command if re.fullmatch(command.value, said)), None)


class Commands:
    def __init__(self, court: XCourt, drafter: Drafter) -> None:
        self._court = court
        self._drafter = drafter
        self._drafts = court.x_store.drafts
        self._mentions = court.x_store.mentions
        self._limits = court.x_store.limits

    async def obey(
        self, command: Command | None, person: str, *, said_in: str, about: Sequence[str], dm: bool
    ) -> None:
        """`said_in` is the id of the message or mention, and `about` the posts it points to."""
        try:
            text = await self._carry_out(command, person, about)
        except Refused as refusal:
            text = str(refusal)
        # Only "follow", or a message of their own, is consent to a direct message.
        if text and (dm or command is Command.FOLLOW) and await self._may_confirm(person):
            prefix = GOODBYE if command is Command.FORGET else "confirm"
            async with self._court.x_store.transaction():
                await self._drafter.confirm(f"{prefix}:{said_in}", person, text)
                # A goodbye is deleted once it is sent, so it is counted apart.
                if command is Command.FORGET:
                    await self._limits.use(Limit.CONFIRMATIONS, viewer(person), self._court.clock())

    async def stop(self, person: str) -> None:
        async with self._court.x_store.transaction():
            await self._mentions.set_wish(person, Wish.STOP)
            await self._drafts.cancel(person)
            await self._court.subscriptions.clear(viewer(person).person)

    async def _carry_out(
        self, command: Command | None, person: str, about: Sequence[str]
    ) -> str | None:
        stopped = await self._mentions.wish(person) is Wish.STOP
        who = viewer(person)
        match command:
            case Command.STOP if not stopped:
                await self.stop(person)
                return "Stopped: no more replies or messages. Send “start” to undo this."
            case Command.START:
                if stopped:
                    await self._mentions.set_wish(person, None)
                return HELP
            case Command.FOLLOW:
                return await self._follow(person, about)
            case Command.FORGET:
                await self._court.privacy.erase(who.person)
                kept = ", apart from your wish not to be contacted" if stopped else ""
                return f"Everything that I held about you is erased{kept}."
            case Command.JOIN:
                await self._court.histories.join(who)
                return "Your checked posts now count towards a history that only you can see."
            case Command.LEAVE:
                await self._court.histories.leave(who)
                return "Your history is erased, and no new one is kept."
            case Command.HISTORY:
                return render.history_text(await self._court.histories.member(who))
        # Help goes once a day, so that another bot's auto-reply cannot start a conversation.
        return None if stopped or HELP in await self._confirmed_today(person) else HELP

    async def _follow(self, person: str, about: Sequence[str]) -> str:
        await self._mentions.set_wish(person, Wish.FOLLOW)
        cards = [await self._drafts.card_posted_as(post) for post in about]
        cards += [m.card for post in about for m in await self._mentions.under(post)]
        if not any(cards):
            own = await self._mentions.by(person)
            cards = [m.card for m in own if m is own[-1] or self._court.clock() - m.time < DAY]
        followed = [await self._drafter.follow(person, card) for card in set(cards) if card]
        which = "that check and your later ones" if any(followed) else "your next checks"
        return f"You will get each new look at {which} here. Send “stop” to end this."

    async def _may_confirm(self, person: str) -> bool:
        erased = await self._limits.count(Limit.CONFIRMATIONS, viewer(person), self._court.clock())
        confirmed = len(await self._confirmed_today(person)) + erased
        return confirmed < self._court.settings.x.replies_per_person

    async def _confirmed_today(self, person: str) -> list[str]:
        since = self._court.clock() - DAY
        drafts = [d for d in await self._drafts.to(person) if not d.key.startswith(GOODBYE)]
        return [d.text for d in drafts if d.kind is Kind.DM and not d.card and d.created > since]
