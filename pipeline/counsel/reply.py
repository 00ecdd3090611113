"""The language model's reply, as far as its form can be checked."""

import json
import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from pipeline.models import Stance

_OPENING = re.compile(r'\{\s*"(?:stances|for|against|weighing|verdict|confidence|searches)"')
_NO_OBJECT = "Its reply is not a JSON object: a refusal, or cut off by judge.max_tokens."
_ANY_CASE = BeforeValidator(lambda word: str(word).strip().lower())
_OR_NONE = BeforeValidator(lambda items: items or ())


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
    quotes: Annotated[tuple[Quote, ...], _OR_NONE] = ()
    case: Annotated[str, BeforeValidator(lambda text: text or "")] = ""


class Reply(_Frozen):
    """Lenient about notation, since not every endpoint holds its model to the schema."""

    stances: dict[
        int, Annotated[Literal["supports", "partly", "refutes", "relays", "unrelated"], _ANY_CASE]
    ]
    towards: Side = Field(alias="for")
    against: Side
    verdict: Annotated[Literal["true", "half", "false", "unverified"], _ANY_CASE]
    confidence: float = Field(ge=0, le=100)
    searches: Annotated[tuple[str, ...], _OR_NONE] = ()

    @field_validator("stances", mode="before")
    @classmethod
    def _numbered(cls, given: object) -> object:
        return dict(enumerate(given, 1)) if isinstance(given, list) else given

    @field_validator("confidence", mode="before")
    @classmethod
    def _percent(cls, given: object) -> object:
        if isinstance(given, float) and given <= 1:
            return 100 * given
        return given.removesuffix("%") if isinstance(given, str) else given

    @property
    def chance(self) -> float:
        return self.confidence / 100

    def stance(self, number: int) -> Stance:
        return Stance[self.stances.get(number, "unrelated").upper()]


def parsed(text: str) -> Reply:
    """The last reply in the text, since thoughts, a draft or a code fence may surround it."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    start = max((found.start() for found in _OPENING.finditer(text)), default=text.find("{"))
    try:
        return Reply.model_validate(json.JSONDecoder().raw_decode(text, max(start, 0))[0])
    except ValidationError as error:
        # Never the reply's own words, which may hold someone's claim.
        where = error.errors()[0]["loc"]
        raise Unusable(f'Its reply has no valid "{where[0]}".' if where else _NO_OBJECT) from None
    except (ValueError, RecursionError):
        raise Unusable(_NO_OBJECT) from None
