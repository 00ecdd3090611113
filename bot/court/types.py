"""What passes between the court and the platforms. Importing this loads no model library."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from pipeline.types import Claim, FactCheck, Judgement, Line, Verdict
from storage.records import Act as Act
from storage.records import Cause as Cause
from storage.records import Destination as Destination
from storage.records import Entry as Entry
from storage.records import Interest as Interest
from storage.records import Look as Look
from storage.records import Override as Override
from storage.records import Person as Person
from storage.records import Request as Request
from storage.records import Route as Route
from storage.records import ServerRules as ServerRules
from storage.records import Subscription as Subscription
from storage.records import Viewer as Viewer

Clock = Callable[[], dt.datetime]
DECIDED = frozenset({Verdict.TRUE, Verdict.HALF, Verdict.FALSE})


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


@dataclass(frozen=True, slots=True)
class Card:
    """One claim's verdict, as it stands for the place where it was asked."""

    id: int
    judgement: Judgement
    """With any moderator's correction applied. A withdrawn verdict is Unverified."""
    asked: dt.datetime
    timeline: tuple[Look, ...] = ()
    next_look: dt.datetime | None = None
    override: Override | None = None
    private: bool = False
    speaker: str | None = None
    source_url: str | None = None
    platform: str = ""
    server: str | None = None
    channel: str | None = None
    approved: bool = False
    """A person gave this rating to this very wording, or approved the bot's."""
    page: str | None = None
    """The random address of its web page."""
    url: str | None = None
    """The link to that page, where the operator has set a public address."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of a one-off check: a judgement for each claim, main one first, at least one."""

    judgements: tuple[Judgement, ...]
    read: str | None = None
    """The text read from a screenshot."""
    claims: tuple[Claim, ...] = ()
    """What each judgement is of, with its speaker, date and source. Empty where none was found."""
    quote: Line | None = None
    """For an open question, the passage that best answers it."""


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to a request: up to three cards, or none and a note that says why."""

    request: Request
    cards: tuple[Card, ...] = ()
    note: str | None = None
    verdict: Verdict | None = None
    """With no cards: `NO_CLAIM` or `UNVERIFIED` for text that was read, None for a refusal."""
    read: str | None = None
    """The text read from a screenshot. The picture itself was not verified."""
    replaces: str | None = None
    """What `deliver` returned for the first answer, if this one is to be edited into it."""
    quote: Line | None = None
    """For an open question, the passage that best answers it."""
    withheld: bool = False
    """An accusation was left out. The note says so, and is for the asker's eyes only."""


@dataclass(frozen=True, slots=True)
class Update:
    """A later step, a ruling or a moderator's act, for someone who follows the check."""

    card: Card
    previous: Look
    cause: Cause
    kind: Literal["update"] = "update"

    @property
    def changed(self) -> bool:
        now = self.card.judgement
        return self.cause is not Cause.STEP or now.verdict is not self.previous.verdict

    @property
    def correction(self) -> bool:
        """A verdict that people were given no longer stands."""
        before = self.previous.verdict
        return before in DECIDED and self.card.judgement.verdict is not before


@dataclass(frozen=True, slots=True)
class NewRuling:
    check: FactCheck
    subject: str
    """The person or topic that was subscribed to."""
    kind: Literal["ruling"] = "ruling"


Action = Literal["correct", "withdraw", "restore", "strike", "reinstate", "dismiss"]


@dataclass(frozen=True, slots=True)
class Decision:
    """What closed a dispute."""

    action: Action
    reason: str
    editor: bool = False


@dataclass(frozen=True, slots=True)
class Dispute:
    card: Card
    by: Person
    reason: str
    source: str | None = None
    kind: Literal["dispute"] = "dispute"
    id: int = 0
    decision: Decision | None = None
    """With one, this is the outcome, for the review channel or for whoever disputed."""
    replaces: str | None = None
    """What `deliver` returned for the review message, which the outcome is edited into."""


@dataclass(frozen=True, slots=True)
class Alert:
    text: str
    kind: Literal["alert"] = "alert"


@dataclass(frozen=True, slots=True)
class Notice:
    nonce: str
    """At most 25 characters, and the same at every attempt."""
    to: Destination
    body: Answer | Update | NewRuling | Dispute | Alert
    retried: bool = False
    """An earlier attempt was begun, and may have arrived."""


class Undeliverable(Exception):
    """This notice can never arrive: the DMs are closed, or the message or channel is gone."""


class TryLater(Exception):
    """The platform is in passing trouble. Waiting is not counted against the notice."""

    def __init__(self, reason: str, seconds: float = 60.0) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Adapter(Protocol):
    async def deliver(self, notice: Notice) -> str | None:
        """Send it. For an answer or a dispute that can be edited later, return a reference to it.

        Any exception but `Undeliverable` leads to another attempt.
        """


@dataclass(frozen=True, slots=True)
class Exhibit:
    """A trusted text, with the spans of the words that decided its stance."""

    line: Line
    role: Literal["fact-check", "official", "for", "against"]
    decisive: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Grounds:
    """What the Evidence button shows. The scores are in `card.judgement.scores`."""

    card: Card
    exhibits: tuple[Exhibit, ...]
    source_hidden: bool = False
    """Ex-Source's score would be a member's, which only that member may see."""


@dataclass(frozen=True, slots=True)
class Standing:
    score: float
    count: int


@dataclass(frozen=True, slots=True)
class Start:
    """A rated site's legitimacy before any of its pages was checked."""

    score: float
    reason: str
    """A clause that says who rated the site, and as what."""


@dataclass(frozen=True, slots=True)
class History:
    """A source's legitimacy (ExFake, Eq. 1), overall and by topic."""

    name: str
    kind: Literal["member", "figure", "site"]
    overall: Standing
    topics: Mapping[str, Standing]
    entries: tuple[Entry, ...]
    """The latest posts or rulings, oldest first."""
    curve: tuple[tuple[dt.datetime, float], ...]
    """The score after each of those entries."""
    kept: bool = True
    """Whether new posts are being recorded. False for a member who has not joined."""
    start: Start | None = None


@dataclass(frozen=True, slots=True)
class Freshness:
    name: str
    last_success: dt.datetime | None
    last_error: str | None


@dataclass(frozen=True, slots=True)
class Status:
    waiting: int
    """Requests accepted and not yet answered."""
    capacity: int
    open_claims: int
    """Claims with a step still to come."""
    unsent: int
    rulings: int
    paused: bool
    sources: tuple[Freshness, ...]
    notes: tuple[str, ...]
    """Lines from the platforms, such as the day's spending on X."""
    trouble: str | None = None
    """What is wrong with the database at this moment, for the operator."""
