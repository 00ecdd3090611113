"""The language model's reply, as far as its form can be checked."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.models import Stance

_THOUGHTS = re.compile(r"^\s*<think>.*?</think>", re.DOTALL)


class Unusable(Exception):
    """The model gave nothing that can be weighed, so the built-in verdict stands."""


class Unanswered(Unusable):
    """There was no reply at all."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Quote(_Frozen):
    passage: int
    quote: str


class Side(_Frozen):
    quotes: tuple[Quote, ...]
    case: str


class Reply(_Frozen):
    stances: dict[int, Literal["supports", "partly", "refutes", "relays", "unrelated"]]
    towards: Side = Field(alias="for")
    against: Side
    verdict: Literal["true", "half", "false", "unverified"]
    confidence: float = Field(ge=0, le=100)
    searches: tuple[str, ...] = ()

    @property
    def chance(self) -> float:
        return self.confidence / 100

    def stance(self, number: int) -> Stance:
        return Stance[self.stances.get(number, "unrelated").upper()]


def parsed(text: str) -> Reply:
    """An endpoint that ignores the schema may put thoughts or a code fence around the object."""
    text = _THOUGHTS.sub("", text)
    try:
        return Reply.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError as error:
        # Never the reply's own words, which may hold someone's claim.
        fault = error.errors()[0]
        if not fault["loc"]:
            raise Unusable("Its reply is not a JSON object: a refusal, or cut off.") from None
        raise Unusable(f'Its reply has no valid "{fault["loc"][0]}".') from None
