"""L-Defense from end to end: a claim and its reports in, a cited estimate out."""

import datetime as dt
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from pipeline.claims.language import in_another_language
from pipeline.defense.digest import digested
from pipeline.defense.extraction import TOP_K, Record, record
from pipeline.defense.kinds import claim_kind
from pipeline.defense.opinion import FILE, Opinion, classifier, opinion
from pipeline.defense.parts import hypothesis, parts
from pipeline.defense.prior import prior, wording
from pipeline.defense.readings import Reading, read, read_each
from pipeline.defense.sites import Reliability
from pipeline.defense.standing import UNFIT, same_source
from pipeline.defense.weighed import passages_of
from pipeline.models import Models, Stance
from pipeline.models.memo import Floats
from pipeline.types import NEUTRAL, Line, Passage, Probabilities, Report, Verdict

EVEN = np.full(3, 1 / 3, np.float32)
_FOREIGN_THRESHOLDS = np.array([0.9, 0.5, 0.9], np.float32)
"""The least in other languages, which the reader was not tuned on and reads a little worse."""
_READ_FOR_A_PART = 2
JOKE = 0.8
_SOUND = 0.5
_MAYBE_HALF = 0.25
SURE_OF_TRUTH = np.array([0, 50, 100])
"""The confidence that false, half and true each stand for."""


@dataclass(frozen=True, slots=True)
class Estimate:
    verdict: Verdict = Verdict.UNVERIFIED
    probabilities: Probabilities = field(default_factory=Probabilities)
    score: float = NEUTRAL
    """Ex-Decision's fourth input: how likely the reports make it that the claim is true."""
    whats_true: tuple[Line, ...] = ()
    whats_false: tuple[Line, ...] = ()
    sources: int = 0
    note: str | None = None
    passages: tuple[Passage, ...] = ()


def estimate(
    claim: str,
    reports: Sequence[Report],
    models: Models,
    asked: dt.date | None = None,
    preferred: Collection[str] = (),
) -> Estimate:
    """`asked` is when the claim was made, and `preferred` the sites that the operator trusts."""
    if not reports:
        return Estimate(note="No reports on this claim were found.")
    text = hypothesis(claim)
    kind, trained = claim_kind(text, models), classifier(models.trained(FILE))
    foreign = in_another_language(text, models)
    thresholds = np.maximum(trained.tensors["thresholds"], foreign * _FOREIGN_THRESHOLDS)

    def weigh(said: str, found: Record) -> Opinion:
        return opinion(digested(said, found, models), trained.defence, thresholds)

    def weigh_part(part: str) -> Opinion:
        excerpts = [reading.excerpt for reading in readings]
        nearest = np.argsort(-models.rerank([(part, excerpt.text) for excerpt in excerpts]))
        chosen = [excerpts[index] for index in nearest[:_READ_FOR_A_PART]]
        own = read_each(part, chosen, models, preferred)
        return weigh(part, record(part, asked, kind.changing, own))

    readings = read(text, reports, models, preferred)
    if not (bearing := [reading for reading in readings if reading.bears]):
        guess = _guess(EVEN, text, reports, models)
        note = "None of the reports found settles this claim."
        return Estimate(probabilities=guess, note=note, passages=passages_of(readings))
    whole = record(text, asked, kind.changing, readings)
    passages = passages_of(readings, whole.timely)
    found = _with_parts(weigh(text, whole), [] if foreign else parts(text), weigh_part)
    if kind.joke > JOKE and found.verdict is not Verdict.TRUE:
        return Estimate(note="This reads as a joke, so it gets no verdict.", passages=passages)
    score = float(found.probabilities @ SURE_OF_TRUTH)
    sources = independent(bearing)
    if found.verdict is not Verdict.UNVERIFIED:
        true = cited(found.towards) if found.verdict is not Verdict.FALSE else ()
        false = cited(found.against) if found.verdict is not Verdict.TRUE else ()
        sure = named(found.probabilities)
        return Estimate(found.verdict, sure, score, true, false, sources, passages=passages)
    true, false = (
        cited([r for r in s if r.sound > _SOUND]) for s in (found.towards, found.against)
    )
    guess = _guess(found.probabilities, text, reports, models)
    note = "The sources disagree." if true and false else why_not(whole)
    return Estimate(Verdict.UNVERIFIED, guess, score, true, false, sources, note, passages)


def _with_parts(whole: Opinion, pieces: list[str], weigh: Callable[[str], Opinion]) -> Opinion:
    """ "A and B" is true where both hold, and half true where one holds and the other fails."""
    _, half, _ = whole.probabilities
    if not pieces or (whole.verdict is Verdict.TRUE and half < _MAYBE_HALF):
        return whole
    each = [weigh(piece) for piece in pieces]
    held, failed = ([o for o in each if o.verdict is v] for v in (Verdict.TRUE, Verdict.FALSE))
    if not held:
        return whole
    towards = [piece.towards[0] for piece in held]
    false, _, true = np.prod([piece.probabilities for piece in each], axis=0)
    together = np.array([false, 1 - false - true, true], np.float32)
    if failed:
        return Opinion(Verdict.HALF, together, [piece.against[0] for piece in failed], towards)
    if len(held) == len(each) and not whole.against:
        return Opinion(Verdict.TRUE, together, [], towards)
    return Opinion(whole.verdict, whole.probabilities, whole.against, towards)


def independent(readings: Sequence[Reading]) -> int:
    return sum(not any(same_source(r, o) for o in readings[:n]) for n, r in enumerate(readings))


def cited(readings: Sequence[Reading]) -> tuple[Line, ...]:
    return tuple(dict.fromkeys(reading.line for reading in readings))[:TOP_K]


def why_not(found: Record) -> str:
    taking_sides = [
        (reading, timely)
        for reading, timely in zip(found.readings, found.timely, strict=True)
        if reading.stance in (Stance.SUPPORTS, Stance.REFUTES, Stance.RELAYS)
    ]
    readings = [reading for reading, _ in taking_sides]
    if satire := next((r for r in readings if r.reliability is Reliability.SATIRE), None):
        return f"The story appears on {satire.excerpt.site}, which publishes satire."
    if readings and all(timely < 1 for _, timely in taking_sides):
        return "The reports found are too old, or undated, to say what is so now."
    if readings and all(reading.stance is Stance.RELAYS for reading in readings):
        return "The reports found repeat this claim, but none confirms it."
    if readings and all(r.reliability in UNFIT or r.sound < _SOUND for r in readings):
        return "Only social posts or doubtful sites speak to this."
    return "The reports found do not settle this."


def _guess(
    evidence: Floats, claim: str, reports: Sequence[Report], models: Models
) -> Probabilities:
    """With no verdict, the best guess also heeds how claims worded like this one were rated."""
    tensors = classifier(models.trained(FILE)).tensors
    inputs = np.concatenate([np.log(evidence), prior(wording(claim, reports, models), models)])
    return named(softmax(tensors["guess.weight"] @ inputs + tensors["guess.bias"]))


def named(probabilities: Floats) -> Probabilities:
    false, half, true = probabilities.tolist()
    return Probabilities(true, half, false)
