"""The frozen values that the service stores."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pipeline.types import Claim, Line, Match, Rating, Verdict


@dataclass(frozen=True, slots=True)
class Person:
    platform: str
    id: str

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.id}"


@dataclass(frozen=True, slots=True)
class Viewer:
    """Someone using the bot, and where. The platform vouches for all of it."""

    person: Person
    server: str | None = None
    """None in a direct message."""
    moderator: bool = False
    editor: bool = False
    """The operator, at the command line, who may act on any check."""

    @property
    def place(self) -> str:
        """The key under which a server's rules, corrections and histories are kept apart."""
        return f"{self.person.platform}:{self.server or ''}"


@dataclass(frozen=True, slots=True)
class Request:
    key: str
    """Unique on its platform, such as a message's id. A key that comes again is ignored."""
    asker: Viewer
    text: str
    address: str = ""
    """Where the answer goes, in whatever form the adapter likes."""
    channel: str | None = None
    parent_channel: str | None = None
    """The channel that a thread belongs to."""
    roles: tuple[str, ...] = ()
    context: str = ""
    """Text that only helps to resolve "he" and "it"."""
    remark: str = ""
    """The asker's own words beside someone's post. A claim in them is checked in its place."""
    images: tuple[str, ...] = ()
    author: Person | None = None
    """Who posted the text. None for a forward, and for a claim typed as a question to the bot."""
    post: str | None = None
    """The id of the post that holds the text: it counts once, and is what a purge names."""
    source_url: str | None = None
    """That post's link, which is never evidence for it."""
    date: dt.date | None = None
    private: bool = False
    sender: Person | None = None
    """Whose message `post` is, even if they only passed its claim on. They can erase its words."""
    publishable: bool = False
    """It was asked in everyone's sight, so it may have a web page if its server allows them."""


Maker = Literal["author", "site"] | None
"""Whose history a claim belongs in. None where it was doubted, debunked or only passed on."""


@dataclass(frozen=True, slots=True)
class Assertion:
    """A claim found in a request, and how it came to be there."""

    claim: Claim
    maker: Maker = None
    linked_post: str | None = None
    """The id of the post on X that it was read from, through a link."""


@dataclass(frozen=True, slots=True)
class ParsedRequest:
    """What a request's text, links and images were found to claim."""

    assertions: tuple[Assertion, ...] = ()
    note: str | None = None
    verdict: Verdict | None = None
    """With no claims: why not, as a verdict. None for a request that was refused."""
    read: str | None = None
    """The text read from a screenshot."""
    nearest: tuple[Match, ...] = ()
    """Fact-checks related to the whole text, where that says more than its main claim."""
    quote: Line | None = None
    """For an open question, the passage that best answers it."""
    withheld: bool = False
    """An accusation was left out. The note says so, and is for the asker's eyes only."""


@dataclass(frozen=True, slots=True)
class ServerRules:
    """What a server's moderators have chosen. An empty list or a zero means no restriction."""

    channels: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    private: bool = False
    cooldown: int = 0
    """Seconds between one member's requests."""
    quota: int = 0
    """Requests in a UTC day, for the whole server."""
    review_channel: str | None = None
    paused: bool = False
    pages: bool = False
    """Whether its public checks have web pages."""


class Cause(StrEnum):
    """Why a claim was looked at, or its card changed."""

    STEP = "step"
    RULING = "ruling"
    MODERATOR = "moderator"


@dataclass(frozen=True, slots=True)
class Look:
    """One point on a card's timeline."""

    time: dt.datetime
    verdict: Verdict
    rating: Rating | None
    confidence: float
    cause: Cause = Cause.STEP


@dataclass(frozen=True, slots=True)
class Override:
    """A moderator's word on a claim, which holds in that server alone."""

    rating: Rating | None
    """None where the verdict was withdrawn."""
    reason: str
    time: dt.datetime
    source: str | None = None
    origin: str | None = None
    """Where this claim only rewords the one that was ruled on: that one's family."""
    editor: bool = False
    """It was given at the command line."""


class Route(StrEnum):
    REPLY = "reply"
    DM = "dm"
    CHANNEL = "channel"
    OPERATOR = "operator"


@dataclass(frozen=True, slots=True)
class Destination:
    platform: str
    route: Route
    id: str = ""
    """A request's address, a person's id or a channel's id. Empty for the operator."""


class Interest(StrEnum):
    CHECK = "check"
    PERSON = "person"
    TOPIC = "topic"


@dataclass(frozen=True, slots=True)
class Subscription:
    id: int
    interest: Interest
    subject: str
    """A card's id, a public figure's name, or a topic."""
    to: Destination
    changes_only: bool
    since: dt.datetime
    label: str
    """The subject for people to read: for a check, its claim."""


@dataclass(frozen=True, slots=True)
class Entry:
    """One post in a source's history."""

    time: dt.datetime
    confidence: float
    claim: str
    topic: str


@dataclass(frozen=True, slots=True)
class Act:
    """One line of a server's audit log."""

    time: dt.datetime
    by: str | None
    """The person's id; None once they have had their data erased."""
    action: str
    """`settings`, `dispute`, or what was done to a verdict, such as `correct`."""
    card: int | None
    detail: str
