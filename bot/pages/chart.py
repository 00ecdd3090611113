"""The confidence at each look, laid out for the chart."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from bot import wording
from bot.court.types import Cause
from bot.pages.checks import Check
from pipeline.types import NEUTRAL

_TOP, _HEIGHT = 28, 100
_WHY = {Cause.RULING: "Ruling", Cause.MODERATOR: "Review"}


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    """Percent of the width. Looks are evenly spaced, since an hour would vanish beside a day."""
    y: float
    value: str
    when: str
    tone: str
    """A verdict, or "due" for a look that is still to come."""


def points(check: Check, steps: Sequence[dt.timedelta]) -> list[Point]:
    card = check.card

    def after(time: dt.datetime) -> str:
        return f"+{wording.span(time - card.asked)}"

    marks = [
        (
            look.confidence if look.rating else NEUTRAL,
            f"{look.confidence:.0f}" if look.rating else "?",
            _WHY.get(look.cause) or after(look.time) if index else "At first",
            look.verdict.value,
        )
        for index, look in enumerate(card.timeline)
    ]
    if card.next_look:
        coming = (card.next_look + step - steps[check.step] for step in steps[check.step :])
        marks += [(NEUTRAL, "to come", after(time), "due") for time in coming]
    return [
        Point(round(100 * (index + 0.5) / len(marks), 1), _TOP + _HEIGHT - score, *words)
        for index, (score, *words) in enumerate(marks)
    ]
