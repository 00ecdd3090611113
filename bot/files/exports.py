"""Stored checks as CSV, JSON Lines or ClaimReview. None of them says who asked."""

import csv
import json
from collections.abc import AsyncIterable
from typing import Any, TextIO

from bot import wording
from bot.court.types import Card
from bot.files.cells import BYTE_ORDER_MARK, cell, cited
from bot.files.contract import as_json
from pipeline.types import Rating
from storage.publishing import OWN_PLATFORMS

_COLUMNS = (
    *("id", "asked", "claim", "speaker", "source_url", "verdict", "rating", "confidence"),
    *("basis", "ruling_url", "whats_true", "whats_false", "note", "moderator_reason"),
    *("platform", "server", "private"),
)


async def write_csv(cards: AsyncIterable[Card], out: TextIO) -> int:
    out.write(BYTE_ORDER_MARK)
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_COLUMNS)
    count = 0
    async for card in cards:
        judgement = card.judgement
        row = _record(card) | {
            "whats_true": " | ".join(map(cited, judgement.whats_true)),
            "whats_false": " | ".join(map(cited, judgement.whats_false)),
            "ruling_url": judgement.ruling and judgement.ruling.check.url,
            "moderator_reason": card.override and card.override.reason,
        }
        writer.writerow(cell(row[column]) for column in _COLUMNS)
        count += 1
    return count


async def write_jsonl(cards: AsyncIterable[Card], out: TextIO) -> int:
    count = 0
    async for card in cards:
        out.write(json.dumps(_record(card)) + "\n")
        count += 1
    return count


async def write_claimreview(
    cards: AsyncIterable[Card], out: TextIO, publisher: str, *, signs_all: bool = False
) -> int:
    """One JSON-LD document. A check that no person has approved is left out."""
    out.write('{"@context": "https://schema.org", "@graph": [')
    count = 0
    async for card in cards:
        if review := claim_review(card, publisher if signs_all else signer(card, publisher)):
            # JSON-LD is pasted into a <script> element, which a claim must not be able to close.
            out.write(("," if count else "") + "\n" + json.dumps(review).replace("<", "\\u003c"))
            count += 1
    out.write("\n]}\n")
    return count


def _record(card: Card) -> dict[str, Any]:
    override = card.override
    return {
        "id": card.id,
        "asked": card.asked.isoformat(timespec="seconds"),
        **as_json(card.judgement),
        "platform": card.platform,
        "server": card.server,
        "private": card.private,
        "speaker": card.speaker,
        "source_url": card.source_url,
        "timeline": [
            {
                "time": look.time.isoformat(timespec="seconds"),
                "verdict": look.verdict.value,
                "confidence": round(look.confidence, 1),
                "cause": look.cause.value,
            }
            for look in card.timeline
        ],
        "approved": card.approved,
        "moderator": override and {"reason": override.reason, "source": override.source},
    }


def signer(card: Card, publisher: str) -> str:
    """Any server's moderators can approve a verdict, and they do not speak for the publisher."""
    theirs = card.server and card.platform not in OWN_PLATFORMS
    edited = card.override and card.override.editor
    return "The moderators of a Discord server" if theirs and not edited else publisher


def claim_review(card: Card, publisher: str) -> dict[str, Any] | None:
    """The markup says that its publisher stands behind a verdict, so a person must have."""
    judgement, override = card.judgement, card.override
    if not (card.approved and (rating := judgement.rating)):
        return None
    # Under a correction, the sides are the evidence that was overruled.
    lines = () if override else (*judgement.whats_true, *judgement.whats_false)
    links = [*(line.url for line in lines), override and override.source]
    label = rating.label if override else wording.label(judgement)
    basis = f"Automated check, approved by a person: {wording.basis(judgement)}."
    if override:
        basis = f"Set by {'an editor' if override.editor else 'a moderator'}: {override.reason}"
    claim = {
        "@type": "Claim",
        "author": card.speaker and {"@type": "Person", "name": card.speaker},
        "appearance": card.source_url and {"@type": "CreativeWork", "url": card.source_url},
    }
    review = {
        "@type": "ClaimReview",
        "identifier": str(card.id),
        "url": card.url,
        "claimReviewed": judgement.claim,
        "datePublished": card.asked.date().isoformat(),
        "dateModified": card.timeline[-1].time.date().isoformat() if card.timeline else None,
        "author": {"@type": "Organization", "name": publisher},
        "itemReviewed": {key: value for key, value in claim.items() if value},
        "reviewRating": {
            "@type": "Rating",
            "ratingValue": list(Rating).index(Rating.FALSE if label == "False" else rating) + 1,
            "worstRating": 1,
            "bestRating": len(Rating),
            "alternateName": label,
            "ratingExplanation": basis,
        },
        "isBasedOn": judgement.ruling and not override and judgement.ruling.check.url,
        "citation": list(dict.fromkeys(filter(None, links))),
    }
    return {key: value for key, value in review.items() if value}
