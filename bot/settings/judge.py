"""[judge]: who reads the evidence."""

from contextlib import suppress
from typing import Literal

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from bot.settings.section import Section


class JudgeSettings(Section):
    reader: Literal["built-in", "openai"] = Field(
        default="built-in",
        description='"built-in", or "openai" to have the model at rationale.base_url argue and '
        "judge each estimate afterwards. It is sent claims and their evidence: read "
        "docs/counsel.md.",
    )
    model: str = Field(
        default="", description='The endpoint\'s name for that model; "" for rationale.model.'
    )
    daily_calls: int = Field(
        default=1000,
        ge=0,
        description="The most calls to it in one UTC day. A look at a claim takes one, or two with "
        "more searches.",
    )
    max_tokens: int = Field(
        default=1200,
        ge=100,
        description="The longest reply. Raise it for a model that thinks before it answers.",
    )
    thresholds: tuple[float, float, float] = Field(
        default=(0.6, 0.5, 0.6),
        description="The chance, 0-1, that its verdicts of false, half and true each need. "
        "`claimcourt eval --file FILE --fit` finds them.",
    )

    @field_validator("thresholds", mode="wrap")
    @classmethod
    def _chances(cls, given: object, read: ValidatorFunctionWrapHandler) -> object:
        with suppress(ValidationError):
            if all(0 <= chance <= 1 for chance in read(given)):
                return read(given)
        raise ValueError("must be three numbers from 0 to 1, e.g. [0.6, 0.6, 0.7]")
