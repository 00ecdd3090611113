"""`check --save`: an answer kept as a check with a number and a page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.court.types import Card
from pipeline.types import Claim, Judgement

if TYPE_CHECKING:
    from bot.court.service import Court


async def save(court: Court, claim: Claim, judgement: Judgement) -> Card:
    """Its `url` is set even with no public address, to the one that `serve` answers at."""
    card = await court.saved.add(claim, judgement)
    return replace(card, url=card.page and court.settings.pages.url_of(card.page))


def saved_text(card: Card) -> str:
    return f"Saved as check {card.id}: {card.url}"


def keys_of(card: Card | None) -> dict[str, object]:
    return {"check": card.id, "page": card.url} if card else {}
