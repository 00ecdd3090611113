"""Each report cut down to the passage that bears most on a claim, in its context."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.claims.language import in_another_language
from pipeline.models import MOST_PIECES, Models, Pair
from pipeline.text.dates import years
from pipeline.text.layout import Sentence, is_finished, sentences
from pipeline.text.plain import plain
from pipeline.text.quantities import in_units_of
from pipeline.types import SNIPPET_GAP, Line, Report, site_of

SHORT = 480
"""Characters. A report no longer than this is one passage."""
RERANKED = 48
"""Sentences and short reports that the reranker scores for one claim."""
_TITLE_CHARS = 120
_RANKED_FROM_A_PAGE = 20
_MARGIN = 5.0
"""How far below its page's best the reranker may score a sentence that is still taken."""
_WORD = re.compile(r"[^\W_]+")
_LEANS_BACK = re.compile(
    r"(?:\S+ ){0,4}?\W?(?:he|she|it|they|his|her|its|their|this|that|these|those|but|however)\b",
    re.IGNORECASE,
)
_BRIEF_WORDS = 7


@dataclass(frozen=True, slots=True)
class Excerpt:
    report: Report
    title: str
    sentences: Sequence[Sentence]
    """The whole report."""
    ranked: tuple[int, ...]
    """The positions of its sentences that bear on the claim, best first."""
    relevance: float
    """The reranker's logit."""
    kept: tuple[int, ...] = ()
    """The positions of the sentences that are read."""
    foreign: bool = False
    """It is read for a claim in another language, in which "3.000 m" may be 3 km."""

    @property
    def site(self) -> str:
        return site_of(self.report.url)

    @property
    def text(self) -> str:
        return " ".join([self.title, *(self.sentences[i].text for i in self.kept)]).strip()

    @property
    def is_snippet(self) -> bool:
        """The report is a search engine's result, short and with half sentences, or several."""
        pieces = self.report.text.split(SNIPPET_GAP)
        if len(pieces) > 1 and max(map(len, pieces)) <= SHORT:
            return True
        return _is_short(self.sentences) and any(s.cut_start or s.cut_end for s in self.sentences)

    def within(self, size: int, also: Sequence[int] = ()) -> "Excerpt":
        """Keeping the best sentences, and their context, that fit in `size` characters."""
        kept: list[int] = []
        for index in (*self.ranked[:1], *also, *self._wanted()):
            lead = self.sentences[index].lead
            new = [i for i in (lead, index) if i is not None and i not in kept]
            needed = not kept or index in also
            fits = sum(len(self.sentences[i].text) for i in kept + new) <= size
            if (needed or fits) and len(kept + new) < MOST_PIECES:
                kept += new
        return replace(self, kept=tuple(sorted(kept)))

    def pair(self, claim: str) -> Pair:
        """What the reader is given: the heading, then a piece for each kept sentence."""
        # News says "on Monday", so only the report's date can answer a claim that names a year.
        day = self.report.date if years(claim) else None
        dated = f"({day.day} {day:%B %Y})" if day else ""
        pieces = [" ".join(filter(None, [dated, self.title and f"{self.title}:"]))]
        for before, index in pairwise([self.kept[0] - 1, *self.kept] if self.kept else []):
            sentence = self.sentences[index]
            skipped = index > before + 1 or (
                index > self.kept[0] and self.sentences[before].cut_end
            )
            pieces.append("... " * (skipped or sentence.cut_start) + sentence.text)
        return tuple(p if self.foreign else in_units_of(claim, p) for p in pieces), claim

    def line(self, index: int | None) -> Line:
        """A sentence with what it needs to be understood; or for None, the title."""
        text = self.title
        if index is not None:
            sentence, lead = self.sentences[index], self.sentences[index].lead
            text = f"{'… ' * sentence.cut_start}{sentence.text}{' …' * sentence.cut_end}"
            if lead is None and index - 1 in self.kept:
                before = self.sentences[index - 1]
                # What looks like a heading may be the first half of this sentence.
                needed = _leans_back(sentence) or not is_finished(before.text)
                lead = index - 1 if needed and not before.cut_end else None
            if lead is not None:
                first = self.sentences[lead].text
                text = f"{first if is_finished(first) else first.rstrip(':') + ':'} {text}"
        source = self.site or self.report.title or "supplied report"
        page = None if index is None else self.sentences[index].page
        return Line(text, self.report.url, self.report.date, source, page=page)

    def _wanted(self) -> Iterator[int]:
        last = len(self.sentences) - 1
        for index in self.ranked:
            yield index
            if index and (
                _leans_back(self.sentences[index]) or _is_open(self.sentences[index - 1])
            ):
                yield index - 1
            if index < last and (
                _leans_back(self.sentences[index + 1]) or self.sentences[index].text.endswith("?")
            ):
                yield index + 1
        for best in self.ranked[:1]:
            around = (best + side * step for step in range(1, MOST_PIECES) for side in (1, -1))
            reach = last if _is_short(self.sentences) else 2
            yield from (i for i in around if 0 <= i <= last and abs(i - best) <= reach)


def excerpts(claim: str, reports: Sequence[Report], models: Models) -> list[Excerpt]:
    """One for each report that shares enough with the claim to be reranked, best first."""
    foreign = in_another_language(claim, models)
    pages = [Excerpt(r, _title(r), sentences(r.text), (), -math.inf, (), foreign) for r in reports]
    return reranked(claim, [page for page in pages if page.sentences or page.title], models)


def reranked(claim: str, pages: Sequence[Excerpt], models: Models) -> list[Excerpt]:
    shortlist = _shortlist(claim, pages)
    scores = models.rerank([(claim, _window(pages[page], index)) for page, index in shortlist])
    by_page: dict[int, list[tuple[float, int]]] = {}
    for score, (page, index) in sorted(zip(scores.tolist(), shortlist, strict=True), reverse=True):
        by_page.setdefault(page, []).append((score, index))
    found = []
    for page, scored in by_page.items():
        best = scored[0][0]
        ranked = [i for score, i in scored if score >= best - _MARGIN and pages[page].sentences]
        found.append(replace(pages[page], ranked=tuple(ranked), relevance=best))
    return found


def _shortlist(claim: str, pages: Sequence[Excerpt]) -> list[tuple[int, int]]:
    """Pages and sentences that have the claim's rarer words, every page's best coming first."""
    wanted = _stems(claim)
    shared = [[wanted & _stems(s.text) for s in page.sentences] or [set()] for page in pages]
    counts = Counter(stem for page in shared for stems in page for stem in stems)
    total = sum(map(len, shared))

    def weight(stems: set[str]) -> float:
        return sum(math.log(1 + total / max(counts[stem], 1)) for stem in sorted(stems))

    places = []
    for number, (page, found) in enumerate(zip(pages, shared, strict=True)):
        titled = wanted & _stems(page.title)
        worth = [
            weight(own) + 0.4 * weight((before | titled) - own)
            for before, own in pairwise([set[str](), *found])
        ]
        best = sorted(range(len(worth)), key=lambda index: -worth[index])
        for place, index in enumerate(
            best[: 1 if _is_short(page.sentences) else _RANKED_FROM_A_PAGE]
        ):
            places.append((place > 0, -worth[index] / (1 + 0.1 * place), number, index))
    return [(number, index) for _, _, number, index in sorted(places)[:RERANKED]]


def _window(page: Excerpt, index: int) -> str:
    """The text by which the reranker judges a sentence."""
    if _is_short(page.sentences):
        chosen: Sequence[int | None] = range(len(page.sentences))
    else:
        chosen = [page.sentences[index].lead, index]
    text = " ".join(page.sentences[i].text for i in chosen if i is not None)
    return ": ".join(filter(None, [page.title, text]))


def _title(report: Report) -> str:
    title = " ".join(plain((report.title or "")[: 2 * _TITLE_CHARS]).split())
    if len(title) > _TITLE_CHARS:
        title = title[:_TITLE_CHARS].rpartition(" ")[0]
    return title.rstrip(" .")


def _stems(text: str) -> set[str]:
    """Short enough that "resigned" meets "resignation"."""
    return {word[:5].rstrip("s") for word in _WORD.findall(text.lower()) if word not in STOP_WORDS}


def _is_short(found: Sequence[Sentence]) -> bool:
    return len(found) < MOST_PIECES and sum(len(sentence.text) for sentence in found) <= SHORT


def _leans_back(sentence: Sentence) -> bool:
    return len(sentence.text.split()) <= _BRIEF_WORDS or bool(_LEANS_BACK.match(sentence.text))


def _is_open(sentence: Sentence) -> bool:
    """A heading, a question or half a sentence, which the next one completes."""
    return not is_finished(sentence.text) or sentence.text.endswith("?")
