"""What may be cited for each side. However sure the classifier is, a verdict needs a citation."""

from dataclasses import dataclass

import numpy as np

from pipeline.models.memo import Floats
from pipeline.retired.defense.casefile import CaseFile, Part
from pipeline.retired.defense.signals import Signals, signals
from pipeline.retired.defense.wording import content_words, is_debunking, names, negations
from pipeline.types import Line, Verdict

SHOWN = 3
_SURE, _PLAIN = 0.55, 0.9
_COVERED = 0.7


@dataclass(frozen=True, slots=True)
class Sides:
    """Passages, best first."""

    confirming: list[int]
    agreeing: list[int]
    """These tell the claim's whole story between them, though none entails all of it."""
    refuting: list[int]
    parts_held: list[int]
    parts_failed: list[int]
    every_part_held: bool
    denied: bool
    """A source plainly denies the claim."""
    outweighed: bool
    """Sources plainly confirm the claim, no fewer than deny it, and none calls it a fake."""

    @property
    def everything(self) -> list[int]:
        return self.confirming + self.agreeing + self.refuting + self.parts_held + self.parts_failed

    def grounds(self, verdict: Verdict) -> bool:
        if verdict is Verdict.FALSE:
            return bool(self.refuting or self.parts_failed) and not self.outweighed
        if verdict is Verdict.HALF:
            return bool(self.parts_held and (self.parts_failed or self.refuting))
        held = bool(self.confirming or self.agreeing or self.every_part_held)
        return held and not self.parts_failed and not self.denied


def sides(case: CaseFile, found: Signals, ranking: Floats) -> Sides:
    polish = 1 - 0.5 * found.fragment - 0.15 * found.headline
    worth = (ranking + found.similarity[:, None]) * polish[:, None]

    def best(strength: Floats, side: int) -> list[int]:
        return sorted(map(int, np.flatnonzero(strength > _SURE)), key=lambda i: -worth[i, side])

    held, failed = [], []
    for part in case.parts:
        piece = signals(case, part)
        for_it, against = best(_support(part, piece), 1), best(_refutation(case, part, piece), 0)
        held += [] if against else for_it[:1]
        failed += [] if for_it else against[:1]
    support, refutation = _support(case.whole, found), _refutation(case, case.whole, found)
    refuting = best(refutation, 0)
    whole_sentence = (1 - found.fragment) * (1 - found.headline)
    confirmations = int((support * whole_sentence > _PLAIN).sum())
    return Sides(
        best(support, 1),
        [] if case.parts else best(_agreement(case, found), 1),
        refuting,
        held,
        failed,
        every_part_held=0 < len(held) == len(case.parts),
        denied=bool(((refutation > _PLAIN) & (found.words_shared >= 0.5)).any()),
        outweighed=confirmations >= max(len(refuting), 1) and not found.debunking[refuting].any(),
    )


def _support(part: Part, found: Signals) -> Floats:
    """NLI can overlook a swapped name, and can take "the first" to entail "never"."""
    strength: Floats = found.support * (found.names_in_report > 0.5)
    if negations(part.text):
        strength *= 1 - found.polarity_differs * (found.words_shared >= 0.8)
    return strength


def _refutation(case: CaseFile, part: Part, found: Signals) -> Floats:
    """NLI calls any other story a contradiction, even one about the same person.

    So a passage must have the claim's names in its report, and speak of the same matter too.
    """
    matter = _stems(content_words(part.text) - names(part.text))

    def share(text: str) -> float:
        return len(matter & _stems(content_words(text))) / max(len(matter), 1)

    shares = np.array([share(passage.text) for passage in case.passages])
    # A sentence with no "not" and no other number must share more to count as a denial.
    explicit = found.polarity_differs + found.numbers_clash + found.debunking > 0
    shared = (shares > 0) & (explicit | (shares >= 0.5) | (found.words_shared >= 0.5))
    close = np.maximum(found.on_topic, found.similarity >= 0.6) * shared
    reworded = (found.similarity >= 0.7) * np.maximum(found.polarity_differs, found.debunking)
    rumour = found.hearsay * (1 - found.debunking)
    contradicts = found.contradicts * np.maximum(close, reworded) * (1 - rumour)
    # "It is false that X" refutes X, but agrees with "not X" and with "X is a fake".
    affirms = not negations(part.text) and not is_debunking(part.text, "")
    debunks = found.debunking * (found.similarity > 0.35) * affirms
    for index in np.flatnonzero(debunks):
        report = case.passages[index].report
        debunks[index] = share(f"{report.title or ''} {report.text}") >= 0.5
    # "Acme has not moved" denies "Acme moved to Spain" without naming Spain.
    subject = content_words(part.text.split()[0]) & names(part.text)
    of_subject = np.array([bool(subject & content_words(p.text)) for p in case.passages])
    denial = of_subject * found.polarity_differs * (shares >= 0.6) * (found.names_in_report >= 0.5)
    named = np.maximum(found.names_in_report > 0.5, denial)
    strength: Floats = np.maximum(contradicts, debunks) * named
    return strength * (1 - found.question)


def _stems(words: frozenset[str]) -> set[str]:
    """Short enough that "resigned" meets "resignation"."""
    return {word[:5] for word in words}


def _agreement(case: CaseFile, found: Signals) -> Floats:
    agrees = found.read * found.on_topic * found.asserted * (1 - found.contradicts)
    agrees *= (found.similarity >= 0.6) * (found.words_shared >= 0.4)
    agrees *= (1 - found.polarity_differs) * (1 - found.numbers_clash)
    wanted = content_words(case.claim)
    told = " ".join(case.passages[index].text for index in np.flatnonzero(agrees > _SURE))
    covered = len(wanted & content_words(told)) >= _COVERED * len(wanted)
    return agrees if covered else 0 * agrees


def cited(case: CaseFile, passages: list[int]) -> tuple[Line, ...]:
    """The first few, one from each report."""
    first = {id(case.passages[index].report): index for index in reversed(passages)}
    kept = [index for index in dict.fromkeys(passages) if index in first.values()]
    return tuple(case.passages[index].line for index in kept[:SHOWN])
