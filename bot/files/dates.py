"""Dates as people and spreadsheets write them. What could be read two ways is not guessed."""

import datetime as dt
from typing import Literal

from dateutil import parser

DateOrder = Literal["mdy", "dmy"]

# Whatever the parser takes from these shows as a difference between two readings.
_FILLERS = dt.datetime(2000, 1, 1, tzinfo=dt.UTC), dt.datetime(2004, 3, 3, tzinfo=dt.UTC)
_LONGEST = 80


def parse_time(text: str, order: DateOrder | None = None) -> dt.datetime:
    """An aware time in the zone that it names, else in UTC.

    The ValueError's message continues a sentence that begins with the value.
    """
    try:
        time = dt.datetime.fromisoformat(text)
    except ValueError:
        time = _spelled(text, order)
    if not 1000 <= time.year <= 2999:
        raise ValueError("is not a date. Write it as 2024-05-31")
    return time if time.tzinfo else time.replace(tzinfo=dt.UTC)


def _spelled(text: str, order: DateOrder | None) -> dt.datetime:
    # A leading year is followed by the month in every locale.
    month_first = order == "mdy" or text[:4].isdigit()
    dayfirst = (False, False) if month_first else (order == "dmy", True)
    try:
        if len(text) > _LONGEST or text.replace(".", "", 1).isdigit():
            raise ValueError(text)
        one, refilled = (_read(text, dayfirst[0], filler) for filler in _FILLERS)
        other = _read(text, dayfirst[1], _FILLERS[0])
        complete, clear = one == refilled, one == other
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date. Write it as 2024-05-31") from None
    if not complete:
        raise ValueError("is not a whole date. Write it as 2024-05-31")
    if not clear:
        raise ValueError(
            f"could be {one.day} {one:%B %Y} or {other.day} {other:%B %Y}. "
            "Pass --date-order mdy or --date-order dmy"
        )
    return one


def _read(text: str, dayfirst: bool, filler: dt.datetime) -> dt.datetime:
    return parser.parse(text, dayfirst=dayfirst, default=filler, tzinfos=_zone)


def _zone(name: str | None, offset: int | None) -> dt.tzinfo:
    """Names such as CST and IST stand for several zones, so only offsets are taken."""
    if name and offset is None:
        raise ValueError(name)
    return dt.timezone(dt.timedelta(seconds=offset or 0))
