"""Several searches' results as one ranking, and the pages in it that are worth fetching."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import unquote

from pipeline.claims.links import canonical
from pipeline.sources.fields import is_on
from pipeline.sources.walls import is_notice
from pipeline.types import SNIPPET_GAP, Report, site_of

_DAMPING = 10
"""Reciprocal rank fusion's constant. The usual 60 is for far longer lists than ten."""
_SAME_SITE = 5
"""The places that a page falls for each better one on its site."""
_SNIPPETS = 3
_WALLED = ("x.com", "twitter.com", "facebook.com", "instagram.com", "tiktok.com", "youtube.com")
_FILES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".mp3", ".mp4", ".zip")


def address(url: str | None) -> str:
    """The same for all links to one page."""
    return unquote(canonical(url or "")).partition("://")[2].removeprefix("www.").rstrip("/")


def fused(rankings: Iterable[Sequence[Report]]) -> list[Report]:
    """One report for each page, best first. Its text is empty where every snippet is a notice."""
    scores: defaultdict[str, float] = defaultdict(float)
    found: defaultdict[str, list[Report]] = defaultdict(list)
    for ranking in rankings:
        pages = [address(result.url) for result in ranking]
        for page, result in zip(pages, ranking, strict=True):
            found[page].append(result)
        for rank, page in enumerate(dict.fromkeys(pages)):
            scores[page] += 1 / (_DAMPING + rank)
    return [_merged(found[page]) for page in sorted(scores, key=lambda page: -scores[page])]


def worth_fetching(results: Sequence[Report], preferred: Collection[str]) -> list[str]:
    """Links by search rank, spread over sites. Snippets play no part, as they may say nothing."""
    seen: Counter[str] = Counter()
    places = {}
    for rank, url in enumerate(result.url or "" for result in results):
        if not (is_on(url, _WALLED) or url.lower().partition("?")[0].endswith(_FILES)):
            places[url] = not is_on(url, preferred), rank + _SAME_SITE * seen[site_of(url)]
            seen[site_of(url)] += 1
    return sorted(places, key=places.__getitem__)


def _merged(results: Sequence[Report]) -> Report:
    texts = [text for text in dict.fromkeys(r.text for r in results) if not is_notice(text)]
    whole = [text for text in texts if not any(text in other for other in texts if other != text)]
    # One line, by which a snippet is told from a page later. The ellipsis marks the gap.
    return Report(
        SNIPPET_GAP.join(whole[:_SNIPPETS]),
        canonical(results[0].url or ""),
        next((result.title for result in results if result.title), None),
        next((result.date for result in results if result.date), None),
    )
