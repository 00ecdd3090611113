"""What every report search has in common."""

import re
from typing import Protocol

from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.sources.fields import day_in, is_web, text_of
from pipeline.text.languages import Language
from pipeline.types import Report

RESULTS = 10
"""Results taken from one search."""
_QUERY_WORDS = 32
_SNIPPET_CHARS = 4_000
_WORD = re.compile(r"[^\W_]+(?:(?:['’]|(?<=\d)[.,](?=\d))[^\W_]+)*")


class Search(Protocol):
    @property
    def name(self) -> str: ...

    def phrased(self, claim: str) -> str:
        """The query that is sent for these words."""

    async def search(
        self, claim: str, *, spare: bool = False, language: Language | None = None
    ) -> list[Report]:
        """Best first. Raises `SourceError` where the service did not answer.

        A `spare` query is sent only where the rate limit has plenty of room. With no `language`,
        the search is in English.
        """


def query_words(claim: str) -> list[str]:
    """Bare lower-case words, so that no `site:`, `!bang`, `-word` or `OR` acts as an operator."""
    return [word[:40] for word in _WORD.findall(claim.lower())[:_QUERY_WORDS]]


def keywords(claim: str) -> list[str]:
    """The distinct words that carry a claim's subject."""
    words = (re.sub("['’]s$", "", word) for word in query_words(claim))
    return list(dict.fromkeys(word for word in words if word not in STOP_WORDS))


def reports(url: str, title: str, snippet: str, date: str | None = None) -> list[Report]:
    """A search result as a report; none where it has no text or no link to cite."""
    text, heading = text_of(snippet[:_SNIPPET_CHARS]), text_of(title[:_SNIPPET_CHARS])
    if not (is_web(url) and (text or heading)):
        return []
    return [Report(text or heading, url, heading or None, day_in(date))]
