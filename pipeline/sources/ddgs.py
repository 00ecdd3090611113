"""Keyless web and news search through the ddgs library, which scrapes public search engines."""

import asyncio
from concurrent.futures import Executor
from itertools import zip_longest
from typing import Any, NamedTuple

import ddgs
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException

from pipeline.sources.search import RESULTS, query_words, reports
from pipeline.sources.service import Pace, SourceError
from pipeline.text.languages import Language
from pipeline.types import Report

# The default leads with Wikipedia, which is searched directly, and the model-written Grokipedia.
_ENGINES = {
    "text": ("duckduckgo", "brave", "mojeek", "startpage", "yahoo"),
    "news": ("duckduckgo", "yahoo", "bing"),
}
_MISDATED = "bing"
"""The library reads its "45 minutes ago" and "45 years ago" alike, as 45 days."""
_ENOUGH = RESULTS // 2
_HEAD_START = 0.15
"""The share of the timeout that an engine gets before the next is asked as well."""

_Row = dict[str, Any]


class _Query(NamedTuple):
    words: str
    region: str


class Ddgs:
    name = "web search"

    def __init__(
        self, threads: Executor, timeout: float, spare_threads: Executor | None = None
    ) -> None:
        self._threads = threads
        self._spare_threads = spare_threads or threads
        self._timeout = timeout
        self._pace = Pace(2, burst=10)

    def phrased(self, claim: str) -> str:
        return " ".join(query_words(claim))

    async def search(
        self, claim: str, *, spare: bool = False, language: Language | None = None
    ) -> list[Report]:
        if spare:
            self._pace.spare_turn()
        else:
            await self._pace.turn(self._timeout / 2)
        threads, kinds = (self._spare_threads, ["text"]) if spare else (self._threads, [*_ENGINES])
        query = _Query(self.phrased(claim), language.region if language else "us-en")
        found: dict[str, list[_Row]] = {kind: [] for kind in kinds}
        asked = [asyncio.create_task(self._fill(found[k], threads, k, query)) for k in kinds]
        try:
            # One slow kind of search must not cost the results of the other.
            done, _ = await asyncio.wait(asked, timeout=0.9 * self._timeout)
        finally:
            for task in asked:
                task.cancel()
        errors = [error for task in done if (error := task.exception())]
        if not any(found.values()):
            # The library reports being blocked and finding nothing alike. A web search for bare
            # words nearly always finds something, so nothing counts as a failure.
            raise errors[0] if errors else SourceError("it found nothing, was blocked or timed out")
        return [
            report
            for rows in zip_longest(*found.values())
            for row in filter(None, rows)
            for report in reports(
                _link(row),
                str(row.get("title") or ""),
                str(row.get("body") or ""),
                str(row.get("date") or ""),
            )
        ]

    async def _fill(self, rows: list[_Row], threads: Executor, kind: str, query: _Query) -> None:
        """Ask engine after engine until there are enough rows, leaving a slow one to catch up.

        Given several engines at once, the library gives nothing until the slowest has answered.
        """
        loop = asyncio.get_running_loop()
        # For a name that it has dropped, the library would ask every engine.
        engines = [name for name in _ENGINES[kind] if name in ENGINES[kind]]
        waiting: set[asyncio.Future[list[_Row]]] = set()
        try:
            while len(rows) < _ENOUGH and (engines or (waiting and not rows)):
                if engines:
                    engine = engines.pop(0)
                    waiting.add(loop.run_in_executor(threads, self._ask, kind, engine, query))
                done, waiting = await asyncio.wait(
                    waiting, timeout=_HEAD_START * self._timeout, return_when="FIRST_COMPLETED"
                )
                for future in done:
                    links = set(map(_link, rows))
                    rows += [row for row in future.result() if _link(row) not in links]
        finally:
            for future in waiting:
                future.cancel()

    def _ask(self, kind: str, engine: str, query: _Query) -> list[_Row]:
        client = ddgs.DDGS(timeout=max(1, int(self._timeout / 2)))
        search = client.news if kind == "news" else client.text
        try:
            rows = search(query.words, region=query.region, max_results=RESULTS, backend=engine)
        except (DDGSException, TimeoutException):
            return []
        return [row | {"date": None} for row in rows] if engine == _MISDATED else rows


def _link(row: _Row) -> str:
    return str(row.get("url") or row.get("href") or "")
