"""Frozen values and times, to columns and back."""

import datetime as dt
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

Value = TypeVar("Value")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(value: object, kind: Any = None) -> str:
    kind = kind or type(value)
    return _adapter(kind).dump_json(value).decode()


def decode(kind: type[Value], text: str) -> Value:
    value: Value = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    return value


def moment(seconds: float) -> dt.datetime:
    return dt.datetime.fromtimestamp(seconds, dt.UTC)


def seconds(time: dt.datetime | None) -> float | None:
    return time.timestamp() if time else None
