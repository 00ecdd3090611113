"""Fact-checkers' labels, mapped onto the six ratings."""

import re

from pipeline.types import Rating

# Whole labels only: "Not true" and "True, but misleading" both contain "true". Labels such as
# "Missing context", "Satire" and "Unproven" do not say how true a statement is, so they are absent.
_LABELS = {
    Rating.TRUE: "true, correct, accurate, correct attribution",
    Rating.MOSTLY_TRUE: "mostly true, mostly correct, mostly accurate, largely true",
    Rating.HALF_TRUE: "half true, mixture, mixed, partly true, partially true, partly false",
    Rating.MOSTLY_FALSE: "mostly false, barely true, largely false, three pinocchios",
    Rating.FALSE: "false, fake, incorrect, wrong, not true, untrue, hoax, scam, fabricated, "
    "altered, altered photo, altered image, altered video, miscaptioned, misattributed, "
    "incorrect attribution, four pinocchios",
    Rating.PANTS_FIRE: "pants fire, pants on fire",
}
FLIPS = ("no-flip", "half-flip", "full-flop")
"""PolitiFact's ratings of consistency, which say nothing about truth."""


def _letters(label: str) -> str:
    # A question mark is kept: "True?" is not a ruling.
    return re.sub(r"[^\w?]|_", "", label.casefold())


_RATINGS = {_letters(name): r for r, names in _LABELS.items() for name in names.split(",")}
_FLIPS = {_letters(flip): flip for flip in FLIPS}


def parse_ruling(label: str) -> Rating | None:
    """The rating that a label means, in any case or punctuation; None for flips and unknowns."""
    return _RATINGS.get(_letters(label))


def ruling_name(label: str) -> str:
    """What `FactCheck.ruling` holds: the rating's or flip's standard name, else the label."""
    rating = parse_ruling(label)
    return rating.value if rating else _FLIPS.get(_letters(label), " ".join(label.split()))
