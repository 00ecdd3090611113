"""Rulings in a page's ClaimReview markup (schema.org, as JSON-LD)."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer

from pipeline.limits import CLAIM_CHARS
from pipeline.sources.article import body_of
from pipeline.sources.fields import day_in, is_english, text_of
from pipeline.sources.publishers import PUBLISHERS
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.types import FactCheck, site_of

_MOST = 10
_LANGUAGE = re.compile(r"""<html\b[^<>]*\slang=["']?([\w-]+)""", re.IGNORECASE)


def publisher_of(url: str) -> str:
    """Named from the address, because the markup's `author` is as often the reporter."""
    host = site_of(url)
    named = (name for site, name in PUBLISHERS.items() if f".{host}".endswith(f".{site}"))
    return next(named, host)


def claim_reviews(page: str, url: str) -> list[FactCheck]:
    """An English page's rulings. They cite `url`, whatever address the markup claims to have."""
    if (language := _LANGUAGE.search(page[:5_000])) and not is_english(language[1]):
        return []
    scripts = SoupStrainer("script", type="application/ld+json")
    rated: dict[str, FactCheck] = {}
    for script in BeautifulSoup(page, "lxml", parse_only=scripts).find_all("script"):
        # Not strict, because publishers leave raw line breaks in strings.
        with suppress(ValueError, RecursionError):
            for review in reviews_in(json.loads(script.get_text(), strict=False)):
                if check := ruling_in(review, url):
                    rated.setdefault(check.statement, check)
    # An article on several claims has no one conclusion to quote.
    text = body_of(page) if len(rated) == 1 else None
    return numbered([replace(check, text=text or None) for check in rated.values()][:_MOST], url)


def ruling_in(review: dict[str, Any], url: str) -> FactCheck | None:
    """One ClaimReview as a ruling that cites `url`. None where it rates no statement."""
    statement = field(review, "claimReviewed")
    # The numeric rating is ignored: publishers disagree on which end of the scale is true.
    label = field(review, "reviewRating", "alternateName") or field(review, "reviewRating", "name")
    if not (0 < len(statement) <= CLAIM_CHARS and label):
        return None
    return FactCheck(
        url=url,
        statement=statement,
        rating=parse_ruling(label),
        ruling=ruling_name(label),
        label=own_words(label),
        speaker=field(review, "itemReviewed", "author", "name") or None,
        stated=day_in(field(review, "itemReviewed", "datePublished")),
        published=day_in(field(review, "datePublished")),
        title=field(review, "name") or field(review, "headline") or None,
        publisher=publisher_of(url),
    )


def numbered(checks: Sequence[FactCheck], url: str) -> list[FactCheck]:
    """One page's rulings, each at an address of its own."""
    return [
        replace(check, url=f"{url}#claim-{number}" if number > 1 else url)
        for number, check in enumerate(checks, 1)
    ]


def reviews_in(node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        kind = node.get("@type")
        # The type has many spellings, such as its whole address, and no other has this property.
        if "claimReviewed" in node or "ClaimReview" in (kind if isinstance(kind, list) else [kind]):
            yield node
            return
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from reviews_in(child)


def field(node: object, *path: str) -> str:
    """The text at a path. In JSON-LD any value may be a list, of which the first is taken."""
    if isinstance(node, list):
        return field(node[0], *path) if node else ""
    if path and isinstance(node, dict):
        return field(node.get(path[0]), *path[1:])
    return text_of(node) if isinstance(node, str) and not path else ""
