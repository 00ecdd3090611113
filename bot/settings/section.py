"""What every section of config.toml has in common."""

import datetime as dt
import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


class Section(BaseModel):
    """Every key has a default and a description; an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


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
