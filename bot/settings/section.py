"""What every section of config.toml has in common."""

import datetime as dt
import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer
from yarl import URL

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


class Section(BaseModel):
    """Every key has a default and a description; an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


def web_address(text: str, example: str) -> str:
    """An address that paths can be added to."""
    try:
        url = URL(text.strip())
    except ValueError:
        url = URL()
    extras = url.user or url.password or url.query_string or url.fragment
    if url.scheme not in ("http", "https") or not url.host or extras:
        raise ValueError(f'must be a web address, e.g. "{example}"')
    return str(url).rstrip("/")


def parse_duration(value: object) -> dt.timedelta:
    if isinstance(value, dt.timedelta):
        return value
    found = re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?([dhms])", str(value).strip().lower())
    if found is None:
        raise ValueError('must be a number and a unit, e.g. "30s", "15m", "1h" or "7d"')
    return dt.timedelta(seconds=float(found[1]) * _SECONDS[found[2]])


def spell_duration(duration: dt.timedelta) -> str:
    """The shortest form that `parse_duration` reads back."""
    seconds = duration.total_seconds()
    unit = next((u for u, size in _SECONDS.items() if seconds and seconds % size == 0), "s")
    return f"{seconds / _SECONDS[unit]:g}{unit}"


Duration = Annotated[
    dt.timedelta, BeforeValidator(parse_duration), PlainSerializer(spell_duration, return_type=str)
]
"""Written as "30s", "15m", "1h" or "7d"."""
