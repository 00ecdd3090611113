"""A few queries for a claim, put to every search."""

import asyncio
import logging

from bot.evidence.outside import Inquiry, Outside
from pipeline.claims.language import weighed_language
from pipeline.sources.queries import other_queries
from pipeline.sources.search import Search, query_words
from pipeline.sources.service import SourceError
from pipeline.text.languages import Language
from pipeline.types import Report

log = logging.getLogger(__name__)

_EXTRA_QUERIES = 3
_GRACE = 0.1
"""The share of the timeout that extra queries get once the claim's wording has been answered."""


async def rankings(claim: str, outside: Outside, inquiry: Inquiry) -> list[list[Report]]:
    """Each query's results. Only the wording's query waits for a turn, or counts as a failure."""
    if not (outside.searches and query_words(claim)):
        return []
    # Once, and of the claim: a query of names alone could pass for any language.
    language = await asyncio.to_thread(weighed_language, claim)
    extra: list[asyncio.Task[list[Report]]] = []
    worded = asyncio.gather(
        *(inquiry.ask(s.name, s.search(claim, language=language)) for s in outside.searches)
    )
    try:
        # In a thread, since the first call loads a dictionary.
        others = await asyncio.to_thread(other_queries, claim)
        extra = [
            asyncio.create_task(_spare(search, query, language, outside))
            for search in outside.roomy_searches
            for query in _distinct(search, claim, others)
        ]
        found = [results or [] for results in await worded]
        if extra:
            await asyncio.wait(extra, timeout=_GRACE * outside.timeout)
        return found + [task.result() for task in extra if task.done()]
    finally:
        worded.cancel()
        for task in extra:
            task.cancel()


def _distinct(search: Search, claim: str, others: list[str]) -> list[str]:
    sent: dict[str, str] = {}
    for query in (claim, *others):
        sent.setdefault(search.phrased(query), query)
    return list(sent.values())[1 : 1 + _EXTRA_QUERIES]


async def _spare(
    search: Search, query: str, language: Language | None, outside: Outside
) -> list[Report]:
    try:
        return await search.search(query, spare=True, language=language)
    except SourceError as error:
        log.debug("%s left out an extra query: %s", search.name, error)
    except Exception as error:
        outside.failures.failed(log, search.name, error)
    return []
