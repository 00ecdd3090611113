"""The time that a claim's own words name."""

import datetime as dt
import re

from pipeline.text.languages import WEIGHED, identified

_YEAR = re.compile(r"(?<![\d$£€.,])\b(?:1[89]|20)\d\d\b(?![.,]\d)")
# How many days old a report can be and still speak of that time. Forecasts and notices come a
# little ahead of the day, and a standing figure is published some weeks behind it.
_DAYS = {
    r"today|tonight|tomorrow|this (?:morning|afternoon|evening)": 3,
    r"yesterday|last night": 4,
    r"right now|at the moment|as we speak|(?:this|next) week(?:end)?": 14,
    r"last week(?:end)?": 21,
    r"(?:this|next) month": 45,
    r"last month": 70,
    r"this (?:year|spring|summer|autumn|fall|winter|season)|currently|at present": 366,
    r"last year": 731,
}
# With a capital in mid-sentence it is a name, and after "the" it is not counted from now.
_RELATIVE = {
    re.compile(rf"(?<!\bthe )\b(?-i:(?!(?<=\w )[A-Z][a-z]))(?:{words})\b", re.IGNORECASE): days
    for words, days in _DAYS.items()
}


def years(text: str) -> list[int]:
    return [int(year) for year in _YEAR.findall(text)]


def reach(claim: str) -> dt.timedelta | None:
    """How far back from its own date a claim about "today" or "this week" reaches."""
    found = [days for words, days in _RELATIVE.items() if words.search(claim)]
    found += [
        days
        for code, language in WEIGHED.items()
        for days, words in language.days.items()
        if re.search(rf"\b(?:{words})\b", claim, re.IGNORECASE) and identified(claim) == code
    ]
    return dt.timedelta(max(found)) if found else None
