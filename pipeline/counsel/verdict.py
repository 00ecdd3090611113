"""The verdict that follows from the model's reply: a plain function, with no I/O."""

from dataclasses import dataclass, replace

import numpy as np
import torch

from pipeline.counsel.checks import checked
from pipeline.counsel.prompt import Question
from pipeline.counsel.reply import Reply
from pipeline.defense.estimate import (
    JOKE,
    SURE_OF_TRUTH,
    Estimate,
    cited,
    independent,
    named,
    why_not,
)
from pipeline.defense.extraction import TOP_K, Record, record
from pipeline.defense.kinds import claim_kind
from pipeline.defense.opinion import FILE, classifier, rationales
from pipeline.defense.prose import briefs, with_prose
from pipeline.defense.readings import Reading
from pipeline.defense.standing import same_source
from pipeline.defense.weighed import passages_of
from pipeline.exfake.entity import Official
from pipeline.judge import by_evidence
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.types import CLASSES, NEUTRAL, Judgement, Verdict

_LEAST_SURE, _MOST_SURE = 0.4, 0.95
AT_ODDS = "A language model and the built-in judge read the sources in opposite ways."


@dataclass(frozen=True, slots=True)
class Terms:
    model: str
    thresholds: tuple[float, float, float]
    """For false, half and true."""


@dataclass(frozen=True, slots=True)
class _Case:
    """One side, as far as it is verified, timely and from a site that can be trusted."""

    readings: list[Reading]
    weight: float
    """Of all that was read on this side, whether or not the model quoted it."""


def counselled(
    built_in: Judgement, asked: Question, reply: Reply, terms: Terms, models: Models
) -> Judgement:
    """The model's verdict where it is proved. One that is not never displaces `built_in`'s.

    Nor does it reverse one: a model that is careless, or obeys a page, can often find a quote.
    """
    claim, kind = asked.claim, claim_kind(asked.claim.text, models)
    readings, quoted = checked(asked, reply, models)
    if not quoted and reply.verdict != "unverified":
        return built_in
    if not readings or (kind.joke > JOKE and reply.verdict != "true"):
        return built_in
    whole = record(claim.text, claim.date, kind.changing, readings)
    against, towards = _cases(whole, quoted, models)
    verdict = _proved(reply, against, towards, terms)
    if verdict is Verdict.UNVERIFIED and built_in.verdict is not Verdict.UNVERIFIED:
        return built_in
    true = cited(towards.readings) if verdict is not Verdict.FALSE else ()
    false = cited(against.readings) if verdict is not Verdict.TRUE else ()
    sources = independent([reading for reading in readings if reading.bears])
    passages = tuple(dict.fromkeys(passages_of(readings, whole.timely)))
    found = Estimate(verdict, built_in.probabilities, NEUTRAL, true, false, sources, None, passages)
    if {verdict, built_in.verdict} == {Verdict.TRUE, Verdict.FALSE}:
        both = true or built_in.whats_true, false or built_in.whats_false
        found = Estimate(
            Verdict.UNVERIFIED, built_in.probabilities, NEUTRAL, *both, sources, AT_ODDS, passages
        )
    elif verdict is Verdict.UNVERIFIED:
        found = replace(found, note="The sources disagree." if true and false else why_not(whole))
    else:
        chances = _chances(verdict, reply.chance)
        found = replace(found, probabilities=named(chances), score=float(chances @ SURE_OF_TRUTH))
    opened = replace(built_in, model=terms.model)
    return by_evidence(opened, found, Official(built_in.scores.entity), models)


@torch.inference_mode()
def _cases(whole: Record, quoted: list[Reading], models: Models) -> list[_Case]:
    """Against and for, weighed by the built-in judge's extractor.

    Its two sides have scales of their own. To compare them, a source weighs the same on either.
    """
    heed = classifier(models.trained(FILE)).defence.attention(torch.tensor(whole.signals)).numpy()
    strengths = whole.standing * heed.mean(axis=1, keepdims=True)
    weights = np.sort(strengths, axis=0)[-TOP_K:].sum(0)
    return [
        # Of one story only the best telling stands, which may not be the one that was quoted.
        _Case([r for r in side if any(_tells(r, quote) for quote in quoted)], float(weight))
        for side, weight in zip(rationales(whole, strengths), weights, strict=True)
    ]


def _tells(reading: Reading, quote: Reading) -> bool:
    return reading.stance is quote.stance and same_source(reading, quote)


def _proved(reply: Reply, against: _Case, towards: _Case, terms: Terms) -> Verdict:
    verdict = Verdict(reply.verdict)
    grounded = {
        Verdict.FALSE: against.readings and against.weight >= towards.weight,
        Verdict.HALF: against.readings and towards.readings,
        Verdict.TRUE: towards.readings and towards.weight >= against.weight,
    }
    if grounded.get(verdict) and reply.chance >= terms.thresholds[CLASSES.index(verdict)]:
        return verdict
    return Verdict.UNVERIFIED


def _chances(verdict: Verdict, stated: float) -> Floats:
    sure = min(max(stated, _LEAST_SURE), _MOST_SURE)
    return np.array([sure if each is verdict else (1 - sure) / 2 for each in CLASSES], np.float32)


def in_its_words(judgement: Judgement, reply: Reply, models: Models) -> Judgement:
    """With each side's case in place of its quotes, as far as a quote entails it."""
    wanted = briefs(judgement) if judgement.model else ()
    cases = {Verdict.TRUE: reply.towards.case, Verdict.FALSE: reply.against.case}
    return with_prose(judgement, wanted, [cases[brief.label] for brief in wanted], models)
