"""Wikipedia's search: the matching fragment and the introduction of the best few articles."""

from urllib.parse import quote

from pydantic import BaseModel

from pipeline.sources.search import keywords, reports
from pipeline.sources.service import Service
from pipeline.text.languages import Language
from pipeline.types import Report

_ENGLISH = "https://en.wikipedia.org"
_ARTICLES = 4
_QUERY_CHARS = 300


class _Hit(BaseModel):
    title: str
    snippet: str = ""
    extract: str = ""


class _Query(BaseModel):
    search: list[_Hit]
    pages: list[_Hit] = []


class _Reply(BaseModel):
    query: _Query


class Wikipedia(Service):
    def phrased(self, claim: str) -> str:
        # Without OR every word must occur, and a false claim's words often occur together nowhere.
        words = " OR ".join(keywords(claim))
        return words[:_QUERY_CHARS].rpartition(" OR ")[0] if len(words) > _QUERY_CHARS else words

    async def search(
        self, claim: str, *, spare: bool = False, language: Language | None = None
    ) -> list[Report]:
        edition = self
        if self.base == _ENGLISH and language:
            base = f"https://{language.code}.wikipedia.org"
            edition = Wikipedia(self.name, base, self._fetcher, self._pace, self._patience)
        if not (words := self.phrased(claim)):
            return []
        # One request does both searches, since an anonymous client gets only ten a minute.
        query: dict[str, str | int] = {"action": "query", "format": "json", "formatversion": 2}
        query |= {"list": "search", "srsearch": words, "srlimit": _ARTICLES}
        query |= {"generator": "search", "gsrsearch": words, "gsrlimit": _ARTICLES}
        query |= {"prop": "extracts", "exintro": 1, "explaintext": 1, "exlimit": _ARTICLES}
        found = (await edition.ask("/w/api.php", query, _Reply, spare=spare)).query
        introductions = {page.title: page.extract for page in found.pages}
        return [
            report
            for hit in found.search[:_ARTICLES]
            for report in reports(
                f"{edition.base}/wiki/{quote(hit.title.replace(' ', '_'))}",
                hit.title,
                # The ellipses mark the snippet as cut, which it is at both ends.
                introductions.get(hit.title, "")[:3000] + (hit.snippet and f" … {hit.snippet} …"),
            )
        ]
