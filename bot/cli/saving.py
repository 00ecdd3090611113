"""`check --save`: an answer kept as a check with a number and a page."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.court.types import Card
from pipeline.limits import Refused
from pipeline.text.printing import printable
from pipeline.types import Claim, Judgement, Report

if TYPE_CHECKING:
    from bot.court.service import Court


async def save(
    court: Court, claim: Claim, judgement: Judgement, reports: Sequence[Report]
) -> Card | None:
    """Its `url` is set even with no public address, to the one that `serve` answers at."""
    try:
        card = await court.saved.add(claim, judgement, reports)
    except Refused as refusal:
        print(printable(f"“{claim.text}” is not saved: {refusal}"), file=sys.stderr)
        return None
    return replace(card, url=card.page and court.settings.pages.url_of(card.page))


def saved_text(card: Card) -> str:
    return f"Saved as check {card.id}: {card.url}"


def keys_of(card: Card | None) -> dict[str, object]:
    return {"check": card.id, "page": card.url} if card else {}
