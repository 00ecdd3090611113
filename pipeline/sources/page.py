"""What a link or a screenshot says."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum

from pipeline.limits import Refused
from pipeline.types import FactCheck


class Kind(StrEnum):
    ARTICLE = "article"
    POST = "post"
    FACT_CHECK = "fact-check"
    IMAGE = "image"
    DOCUMENT = "document"
    """A file that was sent, and so belongs to no site."""


@dataclass(frozen=True, slots=True)
class Page:
    kind: Kind
    text: str
    """For a fact-check, the statement that it rates."""
    url: str | None = None
    """Where the link led, after redirects."""
    title: str | None = None
    author: str | None = None
    """A post's handle, or the speaker of a rated statement."""
    date: dt.date | None = None
    checks: tuple[FactCheck, ...] = ()
    """The rulings on a trusted fact-checker's page."""
    note: str | None = None
    """What of it was not read, as a sentence."""
    by_paragraph: bool = False
    """Its lines are paragraphs, taken from a web page or a .docx."""


class Unreadable(Refused):
    def __init__(self, reason: str, what: str = "link") -> None:
        super().__init__(f"Could not read that {what}: {reason}. Paste the claim as text instead.")


class Satire(Refused):
    def __init__(self, site: str) -> None:
        super().__init__(
            f"{site} is listed as a satire site, so its stories are not reports of real events. "
            "If one is being passed round as news, send me that claim as text."
        )
