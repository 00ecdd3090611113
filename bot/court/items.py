"""What passes in and out of a rundown. Importing this loads no model library."""

import datetime as dt
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pipeline.sources.page import Page
from pipeline.transcripts.types import Place, Utterance
from pipeline.types import Claim, Judgement, Report

Stage = Literal["sentences", "claims"]
STAGES = {"sentences": "Comparing with rulings", "claims": "Weighing evidence"}
Progress = Callable[[Stage, int, int], Awaitable[bool]]
"""Told before each step how many are done, of how many. False ends the stage there."""

_UNPUNCTUATED = "Parts have no full stops, so they were only compared with rulings."


@dataclass(frozen=True, slots=True)
class Options:
    speakers: Mapping[str, str] = field(default_factory=dict)
    """The real name behind each label, which is in lower case. "" stands for no label."""
    date: dt.date | None = None
    as_of: dt.date | None = None
    reports: Sequence[Report] = ()
    searches: int | None = None
    """How many claims may be searched for. Those most worth it are."""


@dataclass(frozen=True, slots=True)
class Script:
    """A text that has been split into sentences, and is ready to be checked."""

    page: Page
    said: Sequence[Utterance]

    @property
    def notes(self) -> list[str]:
        unpunctuated = any(utterance.partial for utterance in self.said)
        return list(filter(None, [self.page.note, _UNPUNCTUATED * unpunctuated]))


@dataclass(frozen=True, slots=True)
class Item:
    """One claim of a rundown, with its answer."""

    claim: Claim
    judgement: Judgement
    said: str
    """The words of the text, before a pronoun was explained or a frame removed."""
    place: Place
    endorsed: bool = True
    """False where the speaker asks about the claim, passes it on or rejects it."""
    again: tuple[Place, ...] = ()
    """Where the same speaker repeats it."""
    searched: bool = False


@dataclass(frozen=True, slots=True)
class Rundown:
    items: Sequence[Item]
    sentences: int
    notes: Sequence[str] = ()
