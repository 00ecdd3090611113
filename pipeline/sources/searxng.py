"""An operator's own SearXNG."""

from pydantic import BaseModel, Field

from pipeline.sources.search import RESULTS, query_words, reports
from pipeline.sources.service import Refusal, Service, SourceError
from pipeline.types import Report


class _Result(BaseModel):
    url: str = ""
    title: str | None = None
    content: str | None = None
    date: str | None = Field(None, alias="publishedDate")


class _Reply(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[object] = []


class Searxng(Service):
    async def search(self, claim: str) -> list[Report]:
        query = {"q": " ".join(query_words(claim)), "format": "json", "language": "en"}
        try:
            reply = await self.ask("/search", query | {"categories": "general,news"}, _Reply)
        except Refusal as refusal:
            if refusal.status == 403:
                raise SourceError("add json to search.formats in its settings.yml") from None
            raise
        if reply.unresponsive_engines and not reply.results:
            raise SourceError("its search engines did not answer")
        return [
            report
            for result in reply.results[: 2 * RESULTS]
            for report in reports(result.url, result.title or "", result.content or "", result.date)
        ]
