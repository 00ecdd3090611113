"""What claim finding returns. Importing this loads no model library."""

from dataclasses import dataclass

from pipeline.types import Verdict


@dataclass(frozen=True, slots=True)
class FoundClaim:
    text: str
    endorsed: bool = True
    """False where the writer asks about the claim, passes it on as hearsay or debunks it."""


@dataclass(frozen=True, slots=True)
class Found:
    claims: tuple[FoundClaim, ...]
    """Up to three, the main one first."""
    cleaned: str
    """The text without chat debris, cut to a claim's length."""
    note: str | None = None
    """Why there is no claim, in a sentence for the reader."""
    verdict: Verdict = Verdict.NO_CLAIM
    """With no claim: UNVERIFIED where there may be one that cannot be judged."""
    foreign: bool = False
    """The text is in another language than English."""
