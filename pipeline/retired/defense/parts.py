"""A claim without the year that a report supplies."""

import re

from pipeline.defense.parts import hypothesis
from pipeline.retired.defense.passages import Passage

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATE = r"(?:\d\d? )?(?:(?:[A-Z][a-z]{2,8}\.?|early|late) )?(?:\d\d?, )?(?:19|20)\d\d\b"
_WHEN = re.compile(rf"^(?:In|On) {_DATE},? | (?:in|on) {_DATE}(?=[.,])|(?<=\b[Aa] ){_DATE} ")


def as_dated(claim: str, passage: Passage) -> str:
    """The claim without a year that the report's own date supplies.

    News says "on Monday", not "in 2016", and NLI then finds the year unsupported.
    """
    years = _YEAR.findall(claim)
    date = passage.report.date
    if date is None or years != [str(date.year)] or _YEAR.search(passage.text):
        return claim
    return hypothesis(_WHEN.sub("", claim))
