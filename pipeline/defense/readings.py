"""The passages worth the reader's time, and what it makes of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.defense.excerpts import SHORT, Excerpt, excerpts
from pipeline.defense.kinds import notices
from pipeline.defense.sites import Reliability, is_among, reliability
from pipeline.models import Models, Stance
from pipeline.models.memo import Floats
from pipeline.types import Line, Report

BUDGET = 2300
"""Characters that the reader reads for a claim, counting the claim again for each passage."""
LONG = 800
"""The first passage may be this long, and the others `SHORT`."""
COPY = 0.87
"""The cosine from which two passages are taken to be one story."""
_CANDIDATES = 12
_IRRELEVANT = -7.0
# Added to the reranker's logit, which alone favours whatever repeats the claim most closely.
_FAVOUR = {
    Reliability.RELIABLE: 2.0,
    Reliability.ENCYCLOPEDIA: 2.0,
    Reliability.UNRELIABLE: -1.0,
    Reliability.SOCIAL: -2.0,
}
_PREFERRED, _NEWEST, _REPEATED = 3.0, 2.0, -4.0
_EDGE = 2
_UNRELATED = 0.65


@dataclass(frozen=True, slots=True)
class Reading:
    excerpt: Excerpt
    reliability: Reliability
    vector: Floats
    stances: Floats
    """The probability of each `Stance`."""
    sound: float
    proof: Floats

    @property
    def stance(self) -> Stance:
        return Stance(int(self.stances.argmax()))

    @property
    def leaning(self) -> Stance:
        """The likeliest way in which it bears on the whole claim, supposing that it does."""
        return max((Stance.SUPPORTS, Stance.REFUTES, Stance.RELAYS), key=self.stances.item)

    @property
    def bears(self) -> bool:
        return bool(self.stances[Stance.UNRELATED] < _UNRELATED)

    @property
    def line(self) -> Line:
        """The sentence that carries the stance. A headline is quoted only for want of one."""
        kept = self.excerpt.kept
        shares = self.proof[1 : len(kept) + 1]
        if not kept or (self.excerpt.title and shares.max() < 0.15 * self.proof[0]):
            return self.excerpt.line(None)
        return self.excerpt.line(kept[int(shares.argmax())])


def read(
    claim: str, reports: Sequence[Report], models: Models, preferred: Collection[str] = ()
) -> list[Reading]:
    return read_each(claim, chosen(claim, reports, models, preferred), models, preferred)


def read_each(
    claim: str, passages: Sequence[Excerpt], models: Models, preferred: Collection[str] = ()
) -> list[Reading]:
    found = models.stances([passage.pair(claim) for passage in passages])
    vectors = models.embed([_gist(passage) for passage in passages])
    return [
        Reading(passage, reliability(passage.site, preferred), vector, stances, float(sound), proof)
        for passage, vector, stances, sound, proof in zip(passages, vectors, *found, strict=True)
    ]


def chosen(
    claim: str,
    reports: Sequence[Report],
    models: Models,
    preferred: Collection[str] = (),
    budget: int = BUDGET,
) -> list[Excerpt]:
    """The most relevant, reliable, recent and varied passages that fit the budget."""
    # The reranker knows only English. In another language it may order passages, but drops none.
    found = [e for e in excerpts(claim, reports, models) if e.foreign or e.relevance > _IRRELEVANT]
    newest = max((e.report.date for e in found if e.report.date), default=None)

    def worth(excerpt: Excerpt) -> float:
        favour = _FAVOUR.get(reliability(excerpt.site, preferred), 0)
        favour += _PREFERRED * is_among(excerpt.site, preferred)
        return excerpt.relevance + favour + _NEWEST * bool(newest and excerpt.report.date == newest)

    found = sorted(found, key=worth, reverse=True)[:_CANDIDATES]
    vectors = models.embed([_gist(excerpt) for excerpt in found])
    sites = np.array([excerpt.site for excerpt in found], str)
    alike = (vectors @ vectors.T >= COPY) | ((sites[:, None] == sites) & (sites != ""))
    worths = np.array([worth(e) for e in found]) + _REPEATED * np.tril(alike, -1).any(1)
    passages: list[Excerpt] = []
    left = budget
    for index in np.argsort(-worths, kind="stable"):
        passage = found[index].within(SHORT if passages else LONG)
        cost = len(passage.text) + len(claim)
        if cost <= left or not passages:
            passages.append(_with_notice(passage, SHORT if passages else LONG, models))
            left -= cost
    return passages


def _with_notice(passage: Excerpt, size: int, models: Models) -> Excerpt:
    """A page says that it is satire, or retracted, at its top or foot, far from the claim."""
    places = range(len(passage.sentences))
    edges = sorted({*places[:_EDGE], *places[-2 * _EDGE :]} - set(passage.kept))
    if not edges:
        return passage
    texts = [passage.sentences[index].text for index in edges]
    chances = notices(texts, models, foreign=passage.foreign)
    return passage.within(size, [edges[chances.argmax()]]) if chances.max() > 0.5 else passage


def _gist(passage: Excerpt) -> str:
    """Without the title, which every site writes anew for a wire story."""
    short = passage.within(SHORT)
    return " ".join(short.sentences[index].text for index in short.kept) or passage.title
