"""Stored checks as cards. Importing this loads no model library."""

import datetime as dt
from collections.abc import AsyncIterator
from dataclasses import replace

from bot.court.types import Card, Cause, Look, Override
from bot.settings.pages import PageSettings
from pipeline.types import NEUTRAL, Judgement, Verdict
from storage.cards import StoredCard, StoredCards
from storage.database import Database

LATEST_LOOKS = 5
_PAGE = 100


def card_of(stored: StoredCard) -> Card:
    judgement = stored.verdicts[-1][2]
    looks = [look_of(then, time, cause) for time, cause, then in stored.verdicts]
    # When and why the claim was looked at before this asking would betray whoever asked then.
    if looks[0].time < stored.asked:
        looks[0] = replace(looks[0], time=stored.asked, cause=Cause.STEP)
    if prose := stored.prose:
        judgement = replace(judgement, whats_true=prose.whats_true, whats_false=prose.whats_false)
    if count := stored.struck:
        struck = f"A person struck {count} source{'s' * (count > 1)} from the evidence."
        judgement = replace(judgement, note=f"{judgement.note or ''} {struck}".strip())
    if override := stored.override:
        judgement = _overridden(judgement, override)
        earlier = [look for look in looks if look.time <= override.time]
        looks = [*earlier, look_of(judgement, max(override.time, stored.asked), Cause.MODERATOR)]
    platform, _, server = stored.place.partition(":")
    return Card(
        stored.id,
        judgement,
        stored.asked,
        (looks[0], *looks[1:][-LATEST_LOOKS:]),
        None if override else stored.due,
        override,
        stored.private,
        stored.claim.speaker,
        stored.claim.source_url,
        platform,
        server or None,
        stored.channel,
        approved=_is_approved(stored),
        page=stored.page,
    )


def linked(card: Card, pages: PageSettings) -> Card:
    """With the link to its page, if readers can reach one."""
    return replace(card, url=pages.url_of(card.page)) if card.page and pages.public_url else card


def _is_approved(stored: StoredCard) -> bool:
    """An override that only a model carried over to a rewording is nobody's word on that one."""
    if override := stored.override:
        return override.rating is not None and override.origin is None
    return stored.approved is not None and stored.approved is stored.verdicts[-1][2].rating


def look_of(judgement: Judgement, time: dt.datetime, cause: Cause) -> Look:
    return Look(time, judgement.verdict, judgement.rating, judgement.confidence, cause)


async def export(
    db: Database,
    since: dt.datetime | None = None,
    *,
    server: str | None = None,
    private: bool = False,
) -> AsyncIterator[Card]:
    """Every check, oldest first. No member's legitimacy is applied, so none can be inferred."""
    after = 0
    while page := await StoredCards(db).page(after, since, server, private, _PAGE):
        for stored in page:
            yield card_of(stored)
        after = page[-1].id


def _overridden(judgement: Judgement, override: Override) -> Judgement:
    """The sides stay under a correction, as the evidence that the moderator overruled."""
    rating = override.rating
    confidence = rating.confidence if rating else NEUTRAL
    changed = replace(
        judgement,
        verdict=rating.verdict if rating else Verdict.UNVERIFIED,
        rating=rating,
        confidence=confidence,
        evidence_confidence=confidence,
        note=None,
    )
    return changed if rating else replace(changed, whats_true=(), whats_false=())
