"""Rulings in a page's ClaimReview markup (schema.org, as JSON-LD)."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer

from pipeline.limits import CLAIM_CHARS
from pipeline.sources.article import body_of
from pipeline.sources.fields import day_in, is_english, is_on, text_of
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.types import FactCheck, site_of

_MOST = 10
_LANGUAGE = re.compile(r"""<html\b[^<>]*\slang=["']?([\w-]+)""", re.IGNORECASE)
_PUBLISHERS = {
    "politifact.com": "PolitiFact",
    "snopes.com": "Snopes",
    "fullfact.org": "Full Fact",
    "leadstories.com": "Lead Stories",
    "factcheck.org": "FactCheck.org",
    "afp.com": "AFP",
    "apnews.com": "AP",
    "reuters.com": "Reuters",
    "usatoday.com": "USA Today",
    "washingtonpost.com": "The Washington Post",
    "africacheck.org": "Africa Check",
    "boomlive.in": "BOOM",
    "aap.com.au": "AAP",
    "science.feedback.org": "Science Feedback",
}


def publisher_of(url: str) -> str:
    """Named from the address, because the markup's `author` is as often the reporter."""
    return next((name for site, name in _PUBLISHERS.items() if is_on(url, [site])), site_of(url))


def claim_reviews(page: str, url: str) -> list[FactCheck]:
    """An English page's rulings. They cite `url`, whatever address the markup claims to have."""
    if (language := _LANGUAGE.search(page[:5_000])) and not is_english(language[1]):
        return []
    scripts = SoupStrainer("script", type="application/ld+json")
    rated: dict[str, dict[str, Any]] = {}
    for script in BeautifulSoup(page, "lxml", parse_only=scripts).find_all("script"):
        # Not strict, because publishers leave raw line breaks in strings.
        with suppress(ValueError, RecursionError):
            for review in _reviews(json.loads(script.get_text(), strict=False)):
                statement = _field(review, "claimReviewed")
                if 0 < len(statement) <= CLAIM_CHARS and _label(review):
                    rated.setdefault(statement, review)
    # An article on several claims has no one conclusion to quote.
    text = body_of(page) if len(rated) == 1 else None
    return [
        FactCheck(
            url=f"{url}#claim-{number}" if number > 1 else url,
            statement=statement,
            rating=parse_ruling(_label(review)),
            ruling=ruling_name(_label(review)),
            label=own_words(_label(review)),
            speaker=_field(review, "itemReviewed", "author", "name") or None,
            stated=day_in(_field(review, "itemReviewed", "datePublished")),
            published=day_in(_field(review, "datePublished")),
            title=_field(review, "name") or _field(review, "headline") or None,
            text=text or None,
            publisher=publisher_of(url),
        )
        for number, (statement, review) in enumerate(list(rated.items())[:_MOST], 1)
    ]


def _reviews(node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        kind = node.get("@type")
        if "ClaimReview" in (kind if isinstance(kind, list) else [kind]):
            yield node
            return
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _reviews(child)


def _label(review: dict[str, Any]) -> str:
    # The numeric rating is ignored: publishers disagree on which end of the scale is true.
    return _field(review, "reviewRating", "alternateName") or _field(review, "reviewRating", "name")


def _field(node: object, *path: str) -> str:
    """The text at a path. In JSON-LD any value may be a list, of which the first is taken."""
    if isinstance(node, list):
        return _field(node[0], *path) if node else ""
    if path and isinstance(node, dict):
        return _field(node.get(path[0]), *path[1:])
    return text_of(node) if isinstance(node, str) and not path else ""
