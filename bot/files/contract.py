"""The JSON that `check --format json` prints. Scripts rely on its keys: add, but never remove."""

import datetime as dt
from dataclasses import asdict
from typing import Any

from bot.court.items import Item
from pipeline.exfake.labels import as_published
from pipeline.exfake.near import near
from pipeline.transcripts.types import Place
from pipeline.types import Judgement, Line, Match, Relation


def as_json(judgement: Judgement) -> dict[str, Any]:
    probabilities, shown = judgement.probabilities, near(judgement.matches)
    return {
        "claim": judgement.claim,
        "verdict": judgement.verdict.value,
        "rating": judgement.rating.value if judgement.rating else None,
        "confidence": round(float(judgement.confidence), 1),
        "probabilities": {
            name: round(float(getattr(probabilities, name)), 6)
            for name in ("true", "half", "false")
        },
        "basis": judgement.basis.value,
        "reader": "openai" if judgement.model else "built-in",
        "model": judgement.model,
        "whats_true": [_line(line) for line in judgement.whats_true],
        "whats_false": [_line(line) for line in judgement.whats_false],
        "matches": [_match(match, match in shown) for match in judgement.matches],
        "sources": judgement.sources,
        "failed": list(judgement.failed),
        "note": judgement.note,
    }


def item_json(item: Item) -> dict[str, Any]:
    """With `check --all`, the `id` is the number of the claim's sentence."""
    return {
        "id": item.place.sentence,
        **as_json(item.judgement),
        "speaker": item.claim.speaker,
        "place": _place(item.place),
        "again": [_place(place) for place in item.again],
        "said": item.said,
        "endorsed": item.endorsed,
    }


def _place(place: Place) -> dict[str, Any]:
    return {"label": str(place), **asdict(place)}


def _line(line: Line) -> dict[str, Any]:
    return {
        "text": line.text,
        "url": line.url,
        "date": _day(line.date),
        "source": line.source,
        "page": line.page,
        "generated": line.generated,
    }


def _match(match: Match, shown: bool) -> dict[str, Any]:
    return {
        "url": match.check.url,
        "ruling": match.check.ruling,
        "same_claim": match.relation is Relation.SAME,
        "relation": match.relation.value,
        "statement": match.check.statement,
        "paraphrased": match.check.paraphrased,
        "date": _day(match.check.published),
        "publisher": match.check.publisher,
        "label": as_published(match.check),
        "settles": match.settles,
        "near": shown,
        "opposed": match.opposed or match.relation is Relation.DENIES,
    }


def _day(date: dt.date | None) -> str | None:
    return date.isoformat() if date else None
