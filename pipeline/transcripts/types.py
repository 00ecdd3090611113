"""The values of a transcript. Importing this loads no model library."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """Where something begins, in each way that its text can tell."""

    line: int | None = None
    paragraph: int | None = None
    page: int | None = None
    time: str | None = None
    """The latest timestamp before it, as 1:02:03 or 2:03."""
    sentence: int | None = None

    def __str__(self) -> str:
        if self.time or self.page:
            return ", ".join(filter(None, [self.time, f"p. {self.page}" if self.page else None]))
        named = {"line": self.line, "paragraph": self.paragraph, "sentence": self.sentence}
        return next((f"{name} {number}" for name, number in named.items() if number), "")


@dataclass(frozen=True, slots=True)
class Fragment:
    """A line or a caption, or the part of one between two timestamps or labels."""

    text: str
    place: Place
    spaced: bool = False
    """An empty line or a page break stands before it."""
    captioned: bool = False
    """It is a subtitle, which ends wherever the screen is full."""


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str | None
    fragments: tuple[Fragment, ...]


@dataclass(frozen=True, slots=True)
class Utterance:
    """One sentence, as it was said."""

    text: str
    place: Place
    speaker: str | None
    turn: int
    partial: bool = False
    """Cut from a run with no full stops, so it may begin or end in mid-sentence."""
