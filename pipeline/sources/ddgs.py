"""Keyless web and news search through the ddgs library, which scrapes public search engines."""

import asyncio
from concurrent.futures import Executor
from itertools import zip_longest
from typing import Any

import ddgs
from ddgs.exceptions import DDGSException, TimeoutException

from pipeline.sources.search import RESULTS, query_words, reports
from pipeline.sources.service import Pace, SourceError
from pipeline.types import Report

# The default leads with Wikipedia, which is searched directly, and the model-written Grokipedia.
_ENGINES = {"text": "duckduckgo,brave,mojeek,startpage,yahoo", "news": "auto"}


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

    async def search(self, claim: str, *, spare: bool = False) -> list[Report]:
        if spare:
            self._pace.spare_turn()
        else:
            await self._pace.turn(self._timeout / 2)
        threads, kinds = (self._spare_threads, ["text"]) if spare else (self._threads, [*_ENGINES])
        loop, query = asyncio.get_running_loop(), self.phrased(claim)
        asked = [loop.run_in_executor(threads, self._ask, kind, query) for kind in kinds]
        try:
            # One slow kind of search must not cost the results of the other.
            await asyncio.wait(asked, timeout=0.9 * self._timeout)
        finally:
            found = [future.result() for future in asked if future.done()]
            for future in asked:
                future.cancel()
        if not any(found):
            # The library reports being blocked and finding nothing alike. A web search for bare
            # words nearly always finds something, so nothing counts as a failure.
            raise SourceError("it found nothing, was blocked or timed out")
        return [
            report
            for rows in zip_longest(*found)
            for row in filter(None, rows)
            for report in reports(
                str(row.get("url") or row.get("href") or ""),
                str(row.get("title") or ""),
                str(row.get("body") or ""),
                str(row.get("date") or ""),
            )
        ]

    def _ask(self, kind: str, query: str) -> list[dict[str, Any]]:
        client = ddgs.DDGS(timeout=max(1, int(self._timeout / 2)))
        search = client.news if kind == "news" else client.text
        try:
            return search(query, max_results=RESULTS, backend=_ENGINES[kind])
        except (DDGSException, TimeoutException):
            return []
