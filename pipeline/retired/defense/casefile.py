"""Everything that the pretrained models read for one claim. Nothing here is trained."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.defense.parts import hypothesis, parts
from pipeline.models import Models, Readings
from pipeline.models.memo import Floats
from pipeline.retired.defense.parts import as_dated
from pipeline.retired.defense.passages import Passage, candidates
from pipeline.types import Report

READ = 6
"""Passages that NLI reads for a claim; the extractor still sees all of them."""
READ_FOR_PART = 2
RELEVANT = 0.3
_SAME_REPORT_PENALTY = 0.08
_FRAGMENT_PENALTY = 0.05


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    read: list[int]
    similarity: Floats
    readings: Readings


@dataclass(frozen=True, slots=True)
class CaseFile:
    whole: Part
    parts: list[Part]
    passages: list[Passage]
    claim_vector: Floats
    vectors: Floats

    @property
    def claim(self) -> str:
        return self.whole.text


def open_case(claim: str, reports: Sequence[Report], models: Models, read: int = READ) -> CaseFile:
    text = hypothesis(claim)
    passages = candidates(text, reports, models)
    assertions = [text, *parts(text)]
    embedded = models.embed([*assertions, *(passage.text for passage in passages)])
    vectors = embedded[len(assertions) :]

    def study(index: int, count: int) -> Part:
        similarity = vectors @ embedded[index]
        chosen = _most_relevant(passages, similarity, count)
        pairs = [(passages[i].text, as_dated(assertions[index], passages[i])) for i in chosen]
        return Part(assertions[index], chosen, similarity, models.read(pairs))

    pieces = [study(index, READ_FOR_PART) for index in range(1, len(assertions))]
    return CaseFile(study(0, read), pieces, passages, embedded[0], vectors)


def _most_relevant(passages: list[Passage], similarity: Floats, count: int) -> list[int]:
    """The nearest passages, spread over the reports and preferring whole sentences."""
    taken: Counter[int] = Counter()
    worth = {}
    for index in map(int, np.argsort(-similarity, kind="stable")):
        passage = passages[index]
        if similarity[index] >= RELEVANT:
            worth[index] = (
                similarity[index]
                - _SAME_REPORT_PENALTY * taken[id(passage.report)]
                - _FRAGMENT_PENALTY * (passage.cut_start + passage.cut_end)
            )
            taken[id(passage.report)] += 1
    return sorted(worth, key=lambda index: -worth[index])[:count]
