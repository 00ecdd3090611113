"""How each passage stands to a claim: the NLI reading beside what NLI overlooks."""

from dataclasses import dataclass, fields

import numpy as np

from pipeline.models import CONTRADICTS, ENTAILS
from pipeline.models.memo import Floats
from pipeline.retired.defense.casefile import CaseFile, Part
from pipeline.retired.defense.passages import Passage
from pipeline.retired.defense.wording import (
    content_words,
    is_debunking,
    is_hearsay,
    names,
    negations,
    numbers,
)


@dataclass(frozen=True, slots=True)
class Signals:
    """Each field has one value in 0-1 for each passage of the case."""

    read: Floats
    entails: Floats
    contradicts: Floats
    entails_faintly: Floats
    contradicts_faintly: Floats
    """The same on a log scale, where a near miss differs from no support at all."""
    similarity: Floats
    words_shared: Floats
    words_in_report: Floats
    names_in_report: Floats
    numbers_shared: Floats
    numbers_clash: Floats
    polarity_differs: Floats
    hearsay: Floats
    debunking: Floats
    question: Floats
    headline: Floats
    fragment: Floats
    copied: Floats

    @property
    def matrix(self) -> Floats:
        columns = [getattr(self, field.name) for field in fields(self)]
        return np.stack([*columns, self.on_topic, 3 * self.support, 3 * self.refutation], axis=1)

    @property
    def on_topic(self) -> Floats:
        """NLI calls any different story a contradiction, so stance counts only where this is 1."""
        close = (self.similarity >= 0.5) | (self.words_shared >= 0.6)
        same_story = (self.names_in_report > 0.5) & (self.words_in_report >= 0.4)
        return (close & same_story).astype(np.float32)

    @property
    def asserted(self) -> Floats:
        """1 where the passage speaks in its own voice."""
        return (1 - self.hearsay) * (1 - self.debunking) * (1 - self.question)

    @property
    def support(self) -> Floats:
        return self.entails * self.asserted

    @property
    def refutation(self) -> Floats:
        rumour = self.hearsay * (1 - self.debunking)
        return self.contradicts * self.on_topic * (1 - self.question) * (1 - rumour)


SIGNALS = len(fields(Signals)) + 3


def signals(case: CaseFile, part: Part) -> Signals:
    stance = np.zeros((5, len(case.passages)), np.float32)
    odds = part.readings.probabilities[:, [ENTAILS, CONTRADICTS]].T
    stance[0, part.read] = 1
    stance[1:3, part.read] = odds
    stance[3:5, part.read] = 1 + np.log10(odds.clip(1e-4)) / 4
    named = names(part.text)
    reports = {id(passage.report): passage.report for passage in case.passages}
    words = {key: content_words(f"{r.title or ''} {r.text}") for key, r in reports.items()}
    surface = [_surface(part.text, named, p, words[id(p.report)]) for p in case.passages]
    columns = np.array(surface, np.float32).reshape(len(surface), len(fields(Signals)) - 6).T
    return Signals(*np.vstack([stance, part.similarity, columns]))


def _surface(
    claim: str, named: frozenset[str], passage: Passage, in_report: frozenset[str]
) -> list[float]:
    text = passage.text
    wanted, claimed, given = content_words(claim), numbers(claim), numbers(text)
    return [
        _share(wanted, content_words(text)),
        _share(wanted, in_report),
        _share(named, in_report),
        len(claimed & given) / max(len(claimed), 1),
        bool(claimed - given and given - claimed),
        bool(negations(claim)) != bool(negations(text)),
        is_hearsay(text, claim),
        is_debunking(text, claim),
        text.endswith("?"),
        passage.headline,
        passage.cut_start or passage.cut_end,
        passage.copies > 1,
    ]


def _share(wanted: frozenset[str], found: frozenset[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 1.0
