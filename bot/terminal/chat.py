"""The chat that `claimcourt run` opens with no token: the same court, asked from a keyboard."""

import asyncio
import datetime as dt
import sys
import time
import uuid
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.court.admission import PER_MINUTE
from bot.court.interfaces import ChatCourt
from bot.court.subscriptions import MOST
from bot.court.types import (
    Alert,
    Answer,
    Card,
    Interest,
    NewRuling,
    Notice,
    Person,
    Request,
    Update,
    Viewer,
)
from bot.explaining import explanation
from bot.terminal import render
from pipeline.conversation.types import FOLLOW_UPS
from pipeline.exfake.shipped import shipped_rulings
from pipeline.limits import Refused
from pipeline.text.printing import printable
from storage.catalogue import Audience, Query
from storage.database import StorageError

PLATFORM = "terminal"
YOU = Viewer(Person(PLATFORM, "you"), server=PLATFORM, moderator=True)

_OPENERS = ("turbine", "measles vaccine", "5G")
"""The shipped rulings offered first: three that time does not change, about no person."""
_ROWS = 10
_HELP = """\
Type a claim or paste a link. You follow every claim that you ask about, so later looks and
corrections show up here, or when you next start the chat. After an answer, ask "why?",
"source?" or "what about the other side?".

  /examples                 rulings that are known from the start
  /evidence [NUMBER]        the scores and decisive words behind an answer
  /history [WORDS]          search earlier checks
  /search WORDS             search checks and rulings
  /more                     the next page of either
  /trending                 the most-asked claims of the week
  /legitimacy NAME          a public figure's or a site's record
  /subscribe person NAME    hear of new rulings on a person; or: /subscribe topic WORDS
  /subscriptions            what you follow; end one with /unsubscribe NUMBER
  /status                   the queue and the sources
  /quit"""


class Chat:
    """One line is answered before the next is read, so piped input gets its answers in order."""

    def __init__(self, court: ChatCourt, lines: AsyncIterator[str]) -> None:
        self._court = court
        self._lines = lines
        self._awaited: dict[str, asyncio.Event] = {}
        self._asked: deque[float] = deque(maxlen=PER_MINUTE)
        self._prompting = False
        self._unread = False
        self._next: Callable[[], Awaitable[str]] | None = None
        self._commands: dict[str, Callable[[str], Awaitable[str]]] = {
            "/examples": self._examples,
            "/evidence": self._evidence,
            "/history": self._history,
            "/search": self._search,
            "/more": self._more,
            "/trending": self._trending,
            "/legitimacy": self._legitimacy,
            "/subscribe": self._subscribe,
            "/subscriptions": self._subscriptions,
            "/unsubscribe": self._unsubscribe,
            "/status": self._status,
        }
        court.attach(PLATFORM, self)

    async def run(self) -> None:
        print(_welcome(), file=sys.stderr)
        self._prompt()
        async for line in self._lines:
            self._prompting = False
            if self._unread or line.strip().lower() in ("/quit", "/exit"):
                return
            try:
                await self._handle(line.strip())
            except (Refused, StorageError) as error:
                self._show(printable(str(error)))
            self._prompt()

    async def deliver(self, notice: Notice) -> str | None:
        """A terminal cannot edit what it has printed, so there is no reference to return."""
        now = self._court.clock()
        match notice.body:
            case Answer() as answer:
                await self._follow(answer.cards)
                self._show(render.answer_text(answer, now))
                if answered := self._awaited.get(answer.request.key):
                    answered.set()
            case Update() as update:
                self._show(render.update_text(update, now))
            case NewRuling() as ruling:
                self._show(render.ruling_text(ruling))
            case Alert():
                pass  # The log, which is on this same screen, has it already.
        return None

    async def _handle(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        if command := self._commands.get(word.lower()):
            self._show(await command(rest.strip()))
        elif word.startswith("/") and word.lower() != "/check":
            self._show(_HELP)
        elif word.lower() == "/check":
            await self._ask(rest)
        elif line in _EXAMPLES:
            await self._ask(_EXAMPLES[line])
        elif explained := await self._explained(line):
            self._show(explained)
        elif line:
            await self._ask(line)

    async def _explained(self, line: str) -> str:
        """Empty unless the line asks about the last answer."""
        followups, request = self._court.followups, Request("", YOU, line)
        ids = await followups.latest(request)
        if not ids or (intent := await followups.intent(line)) not in FOLLOW_UPS:
            return ""
        cards = await followups.cards(request, ids)
        return "\n\n".join(render.explanation_text(explanation(card, intent)) for card in cards)

    async def _ask(self, text: str) -> None:
        # A pipe is faster than anyone may ask, and cannot try again as a person would.
        if len(self._asked) == PER_MINUTE:
            await asyncio.sleep(self._asked[0] + 61 - time.monotonic())
        self._asked.append(time.monotonic())
        key = uuid.uuid4().hex
        answered = self._awaited[key] = asyncio.Event()
        try:
            await self._court.submit(Request(key, YOU, text, publishable=True))
            await answered.wait()
        finally:
            self._awaited.pop(key, None)

    async def _follow(self, cards: Sequence[Card]) -> None:
        """The oldest checks make room, since nobody unsubscribes from what they never chose."""
        subscriptions = self._court.subscriptions
        held = await subscriptions.of(YOU)
        checks = sorted(each.id for each in held if each.interest is Interest.CHECK)
        with suppress(Refused):
            for oldest in checks[: max(len(held) + len(cards) - MOST, 0)]:
                await subscriptions.remove(YOU, oldest)
            for card in cards:
                await subscriptions.add(YOU, Interest.CHECK, str(card.id))

    async def _examples(self, _: str) -> str:
        return "\n".join(f"{number:>3}  {text}" for number, text in _EXAMPLES.items())

    async def _evidence(self, number: str) -> str:
        if number:
            card = _number(number, "/evidence 12")
        elif latest := await self._court.cards.search(YOU, limit=1):
            card = latest[0].id
        else:
            raise Refused("Check a claim first.")
        return render.grounds_text(await self._court.cards.grounds(card, YOU))

    async def _history(self, words: str, offset: int = 0) -> str:
        cards = await self._court.cards.search(YOU, words, limit=_ROWS + 1, offset=offset)
        self._next = partial(self._history, words, offset + _ROWS) if cards[_ROWS:] else None
        return self._paged(render.found_text(cards[:_ROWS]) or "No checks found.")

    async def _search(self, words: str, offset: int = 0) -> str:
        found = await self._court.cards.find(Audience(YOU), Query(words), _ROWS + 1, offset)
        checks, rulings = found
        more = checks[_ROWS:] or rulings[_ROWS:]
        self._next = partial(self._search, words, offset + _ROWS) if more else None
        return self._paged(render.found_text(checks[:_ROWS], rulings[:_ROWS]) or "Nothing matches.")

    def _paged(self, text: str) -> str:
        return f"{text}\n/more shows the next page." if self._next else text

    async def _more(self, _: str) -> str:
        return await self._next() if self._next else "There is no more to show."

    async def _trending(self, _: str) -> str:
        since = self._court.clock() - dt.timedelta(days=7)
        trends = await self._court.cards.trending(Audience(YOU), since, _ROWS)
        return render.found_text(card for card, _ in trends) or "Nothing was asked this week."

    async def _legitimacy(self, name: str) -> str:
        if not name:
            raise Refused("Name a public figure or a site: /legitimacy Barack Obama")
        return render.history_text(await self._court.histories.public(name))

    async def _subscribe(self, what: str) -> str:
        kind, _, subject = what.partition(" ")
        if kind not in list(Interest) or not subject.strip():
            raise Refused("Say what to follow: /subscribe person NAME, or /subscribe topic WORDS")
        added = await self._court.subscriptions.add(YOU, Interest(kind), subject.strip("# "))
        return printable(f"Following {added.label}")

    async def _subscriptions(self, _: str) -> str:
        held = await self._court.subscriptions.of(YOU)
        listed = (printable(f"{each.id}. {each.interest}: {each.label}") for each in held)
        return "\n".join(listed) or "You follow nothing."

    async def _unsubscribe(self, number: str) -> str:
        removed = await self._court.subscriptions.remove(YOU, _number(number, "/unsubscribe 3"))
        return printable(f"No longer following {removed.label}")

    async def _status(self, _: str) -> str:
        return render.status_text(await self._court.operator.status())

    def _show(self, text: str) -> None:
        """An update may arrive while the prompt waits. It then gets a line of its own."""
        if self._prompting:
            print(file=sys.stderr)
        try:
            print(text, end="\n\n", flush=True)
        except BrokenPipeError:
            self._unread = True
        if self._prompting:
            self._prompt()

    def _prompt(self) -> None:
        if sys.stdin.isatty():
            self._prompting = True
            print("> ", end="", file=sys.stderr, flush=True)


def _numbered_examples() -> dict[str, str]:
    statements = [check.statement for check in shipped_rulings()]
    first = [text for words in _OPENERS for text in statements if words in text]
    return {str(n): text for n, text in enumerate(dict.fromkeys(first + statements), 1)}


_EXAMPLES = _numbered_examples()


def _welcome() -> str:
    tries = "".join(f"  {number}  {_EXAMPLES[number]}\n" for number in "123")
    return (
        "No token for Discord or X is set, so this is Claimcourt in the terminal.\n"
        f"Type a claim, paste a link, or the number of one of these rated claims:\n\n{tries}\n"
        "/help lists the commands. /quit or Ctrl-D leaves.\n"
    )


def _number(text: str, example: str) -> int:
    digits = text.removeprefix("#")
    if not digits.isdecimal() or len(digits) > 18:
        raise Refused(f"That takes a number, as in {example}")
    return int(digits)
