"""Reports cut into candidate evidence: clean sentences, with copies counted once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from pipeline.models import Models
from pipeline.retired.defense.wording import content_words, negations, numbers
from pipeline.text.plain import plain
from pipeline.types import Line, Report, site_of

LONGEST = 420
"""Characters in a passage; a longer run without a full stop is cut at a word."""
MOST_CANDIDATES = 64
_FEWEST_WORDS = 3
_COPY_OVERLAP = 0.8

_GAP = re.compile(r"\s*(?:\.{3,}|…|\n| · )\s*")
_DATELINE = re.compile(r"^(?:\w{3,9}\.? \d{1,2}, \d{4}|\d+ (?:hours?|days?) ago)\s*[-—–]\s+")
_SITE_NAME = re.compile(r"\s+[-|–—]\s+(?:[^\s|]+\s*){0,4}$|\s+\|.*$")
_REFERS_BACK = re.compile(
    r"(?:(?:but|however|yet|and|in fact|actually|sadly|except),? )?"
    r"(?:that|this|it|these|those|none|no|not|nope|false|wrong|untrue|there is no|"
    r"the (?:claim|story|post|report|rumou?r|article|video|photo)s?)\b",
    re.IGNORECASE,
)
_SHORT_REJOINDER = 9


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    report: Report
    headline: bool = False
    cut_start: bool = False
    cut_end: bool = False
    """A search engine's ellipsis stood there, so the sentence is incomplete."""
    copies: int = 1

    @property
    def site(self) -> str:
        return site_of(self.report.url)

    @property
    def line(self) -> Line:
        text = f"{'… ' * self.cut_start}{self.text}{' …' * self.cut_end}"
        source = self.site or self.report.title or "supplied report"
        return Line(text, self.report.url, self.report.date, source)


def candidates(claim: str, reports: Sequence[Report], models: Models) -> list[Passage]:
    """The reports' distinct passages; of a long file, those that share most with the claim."""
    passages = [passage for report in reports for passage in _passages(report, models)]
    if len(passages) <= MOST_CANDIDATES:
        return list(_merged(passages))
    wanted = content_words(claim)
    passages.sort(key=lambda passage: -len(wanted & content_words(passage.text)))
    return list(islice(_merged(passages[: MOST_CANDIDATES * 4]), MOST_CANDIDATES))


def _passages(report: Report, models: Models) -> Iterator[Passage]:
    runs = _GAP.split(_DATELINE.sub("", plain(report.text)))
    gaps = ["", *_GAP.findall(plain(report.text)), ""]
    found = []
    for run, before, after in zip(runs, gaps, gaps[1:], strict=False):
        sentences = _with_rejoinders(models.sentences(run))
        for index, sentence in enumerate(sentences):
            text = _shortened(sentence)
            unfinished = not text.rstrip("\"') ").endswith((".", "!", "?"))
            cut_end = text != sentence or (
                index == len(sentences) - 1 and "." in after and unfinished
            )
            cut_start = index == 0 and "." in before and text[:1].islower()
            found.append(Passage(text, report, False, cut_start, cut_end))
    if title := plain(report.title or ""):
        text = _shortened(_SITE_NAME.sub("", title.rstrip(" .")))
        found.append(Passage(text, report, headline=True, cut_end=title.endswith("...")))
    return (passage for passage in found if len(passage.text.split()) >= _FEWEST_WORDS)


def _with_rejoinders(sentences: list[str]) -> list[str]:
    """Keep an answer with its question, and "That is false." with what it is about."""
    joined: list[str] = []
    for sentence in sentences:
        rejoinder = len(sentence.split()) <= _SHORT_REJOINDER and _REFERS_BACK.match(sentence)
        if joined and (rejoinder or joined[-1].endswith("?")):
            joined[-1] += " " + sentence
        else:
            joined.append(sentence)
    return joined


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST else text[:LONGEST].rsplit(" ", 1)[0]


def _merged(passages: list[Passage]) -> Iterator[Passage]:
    """Near-identical passages become one. A "not" or another number makes them different."""
    groups: list[list[Passage]] = []
    alike: dict[object, list[tuple[frozenset[str], list[Passage]]]] = defaultdict(list)
    for passage in passages:
        words = content_words(passage.text)
        peers = alike[negations(passage.text), numbers(passage.text)]
        for other, group in peers:
            if len(words & other) >= _COPY_OVERLAP * len(words | other):
                group.append(passage)
                break
        else:
            groups.append([passage])
            peers.append((words, groups[-1]))
    for group in groups:
        whole = min(group, key=lambda p: (p.cut_start + p.cut_end, p.headline))
        yield replace(whole, copies=len({id(p.report) for p in group}))
