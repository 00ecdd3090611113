"""The frozen values that pass between stages. Importing this loads no model library."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

NEUTRAL = 50.0
"""The score of a module that has nothing to go on."""
SNIPPET_GAP = " … "
"""What stands between several search snippets of one page, in a report's text."""


class Verdict(StrEnum):
    TRUE = "true"
    HALF = "half"
    FALSE = "false"
    UNVERIFIED = "unverified"
    NO_CLAIM = "no-claim"


CLASSES = (Verdict.FALSE, Verdict.HALF, Verdict.TRUE)
"""L-Defense's three labels, in the order of every three-way array."""


class Rating(StrEnum):
    """PolitiFact's six ratings, lowest first."""

    PANTS_FIRE = "pants-fire"
    FALSE = "false"
    MOSTLY_FALSE = "mostly-false"
    HALF_TRUE = "half-true"
    MOSTLY_TRUE = "mostly-true"
    TRUE = "true"

    @property
    def band(self) -> tuple[int, int]:
        """The confidences that this rating covers (ExFake, Table I)."""
        return _BANDS[self]

    @property
    def confidence(self) -> float:
        return sum(self.band) / 2

    @property
    def verdict(self) -> Verdict:
        """The rating folded three ways, as L-Defense folds it."""
        if self is Rating.HALF_TRUE:
            return Verdict.HALF
        return Verdict.TRUE if self in (Rating.MOSTLY_TRUE, Rating.TRUE) else Verdict.FALSE

    @property
    def label(self) -> str:
        return "Pants on Fire" if self is Rating.PANTS_FIRE else self.replace("-", " ").title()

    @classmethod
    def of(cls, confidence: float) -> "Rating":
        return next((r for r in cls if round(confidence) <= r.band[1]), cls.TRUE)


_BANDS = dict(
    zip(Rating, [(0, 20), (21, 36), (37, 52), (53, 69), (70, 86), (87, 100)], strict=True)
)


class Basis(StrEnum):
    FACT_CHECK = "fact-check"
    EVIDENCE = "evidence"
    NONE = "none"


class Relation(StrEnum):
    """How a claim stands to a rated statement."""

    SAME = "same"
    DENIES = "denies"
    RELATED = "related"


def site_of(url: str | None) -> str:
    """The host of a link, without `www.`; empty where there is none."""
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    speaker: str | None = None
    date: dt.date | None = None
    """When the claim was made. It is not a cut-off for evidence."""
    source_url: str | None = None
    """The page that made the claim, which is never evidence for it."""


@dataclass(frozen=True, slots=True)
class Report:
    """A search snippet, an article or a file that may bear on a claim."""

    text: str
    """In a document that has pages, a form feed ends each."""
    url: str | None = None
    title: str | None = None
    date: dt.date | None = None


@dataclass(frozen=True, slots=True)
class FactCheck:
    url: str
    statement: str
    rating: Rating | None
    """None for a flip rating or a label that is not understood: such a check lends no ruling."""
    ruling: str = ""
    """The publisher's label: a `Rating` value where there is one, else as published."""
    speaker: str | None = None
    stated: dt.date | None = None
    published: dt.date | None = None
    title: str | None = None
    text: str | None = None
    publisher: str = "PolitiFact"
    paraphrased: bool = False
    """The statement is Claimcourt's wording, and must be shown as a paraphrase."""
    label: str | None = ""
    """The publisher's words for `rating`, if not the rating's name. None if they were not kept."""


@dataclass(frozen=True, slots=True)
class Match:
    check: FactCheck
    relation: Relation
    probability: float
    """The verifier's calibrated probability that both speak of the same claim."""
    settles: bool = False
    """Whether the ruling decides the claim. A stale or unrated check never does."""
    opposed: bool = False
    """Whether the claim leans to denying the statement, even where the match is unsure."""
    loose: bool = False
    """The statement says more or less than the claim, so it is only a similar one."""
    obstacle: str | None = None
    """Why a ruling on the same claim does not settle it, as a clause for the reader."""
    alike: bool = False
    """Listed first and plainly on the same matter, whether or not it is the same claim."""


@dataclass(frozen=True, slots=True)
class Account:
    """An official account of a person, organisation or place."""

    name: str
    platform: str
    """`x`, `bluesky` or `rss`."""
    handle: str
    """The handle without `@`, or the feed's URL."""
    aliases: tuple[str, ...] = ()
    wikidata: str | None = None


@dataclass(frozen=True, slots=True)
class Post:
    """Something that an official account published."""

    platform: str
    handle: str
    id: str
    text: str
    time: dt.datetime
    url: str | None = None
    author: str | None = None
    """The name of the entity that owns the account."""


@dataclass(frozen=True, slots=True)
class Evidence:
    reports: tuple[Report, ...] = ()
    checks: tuple[FactCheck, ...] = ()
    """Fact-checks retrieved as possible matches, likeliest first."""
    posts: tuple[Post, ...] = ()
    """Posts by the official accounts of entities that the claim names."""
    failed: tuple[str, ...] = ()
    """Names of the sources that were asked and did not answer."""
    preferred: tuple[str, ...] = ()
    """Sites that the operator counts as reliable."""


@dataclass(frozen=True, slots=True)
class Line:
    """One cited sentence under "What's true" or "What's false"."""

    text: str
    url: str | None = None
    date: dt.date | None = None
    source: str = ""
    """A short name for the citation: a site, a publisher or an account."""
    generated: bool = False
    """Written by a language model from the source, not quoted from it."""
    page: int | None = None
    """In a PDF or a Word document, counted from the first page of the file."""


class Bearing(StrEnum):
    """A passage's stance, in the form that is stored and shown."""

    SUPPORTS = "supports"
    PARTLY = "partly"
    REFUTES = "refutes"
    RELAYS = "relays"
    UNRELATED = "unrelated"


@dataclass(frozen=True, slots=True)
class Passage:
    """The part of a report that was weighed, whether or not it is cited."""

    line: Line
    stance: Bearing
    title: str | None = None
    caveat: str | None = None
    """Why it counts for less than its stance suggests, in a few words for the reader."""


@dataclass(frozen=True, slots=True)
class Probabilities:
    true: float = 1 / 3
    half: float = 1 / 3
    false: float = 1 / 3

    @property
    def best(self) -> Verdict:
        guesses = {Verdict.HALF: self.half, Verdict.FALSE: self.false, Verdict.TRUE: self.true}
        return max(guesses, key=guesses.__getitem__)


@dataclass(frozen=True, slots=True)
class Scores:
    """Ex-Decision's inputs, each 0-100."""

    fact: float = NEUTRAL
    source: float = NEUTRAL
    entity: float = NEUTRAL
    evidence: float = NEUTRAL


@dataclass(frozen=True, slots=True)
class Judgement:
    claim: str
    verdict: Verdict
    rating: Rating | None = None
    confidence: float = NEUTRAL
    """How likely the claim is true, 0-100."""
    probabilities: Probabilities = Probabilities()
    basis: Basis = Basis.NONE
    whats_true: tuple[Line, ...] = ()
    whats_false: tuple[Line, ...] = ()
    matches: tuple[Match, ...] = ()
    """The five nearest fact-checks, best first."""
    scores: Scores = Scores()
    evidence_confidence: float = NEUTRAL
    """The confidence with the source's legitimacy left out: what a history records."""
    sources: int = 0
    """How many distinct sources bore on the claim."""
    official: tuple[Line, ...] = ()
    """The relevant posts of official accounts, which Ex-Entity scored."""
    failed: tuple[str, ...] = ()
    note: str | None = None
    """One plain sentence for the reader, such as why there is no verdict."""
    passages: tuple[Passage, ...] = ()
    """Every passage weighed, in the order read. There are none where a ruling decided."""
    model: str | None = None
    """The language model that read the evidence and decided; None for the built-in reader."""

    @property
    def ruling(self) -> Match | None:
        """The fact-check that decided the claim, if one did."""
        return next((match for match in self.matches if match.settles), None)
