"""An operator's own SearXNG."""

from pydantic import BaseModel, Field

from pipeline.sources.search import RESULTS, query_words, reports
from pipeline.sources.service import Refusal, Service, SourceError
from pipeline.text.languages import Language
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
    def phrased(self, claim: str) -> str:
        return " ".join(query_words(claim))

    async def search(
        self, claim: str, *, spare: bool = False, language: Language | None = None
    ) -> list[Report]:
        query = {"q": self.phrased(claim), "format": "json", "categories": "general,news"}
        query["language"] = language.code if language else "en"
        try:
            reply = await self.ask("/search", query, _Reply, spare=spare)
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
