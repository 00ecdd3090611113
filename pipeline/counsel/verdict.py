"""The verdict that follows from the model's reply: a plain function, with no I/O."""

from dataclasses import dataclass

from pipeline.counsel.prompt import Question
from pipeline.counsel.reply import Reply
from pipeline.defense.prose import briefs, with_prose
from pipeline.models import Models
from pipeline.types import Judgement, Verdict


@dataclass(frozen=True, slots=True)
class Terms:
    model: str
    thresholds: tuple[float, float, float]
    """For false, half and true."""


def counselled(
    built_in: Judgement, asked: Question, reply: Reply, terms: Terms, models: Models
) -> Judgement:
    return built_in


def in_its_words(judgement: Judgement, reply: Reply, models: Models) -> Judgement:
    """With each side's case in place of its quotes, as far as a quote entails it."""
    wanted = briefs(judgement) if judgement.model else ()
    cases = {Verdict.TRUE: reply.towards.case, Verdict.FALSE: reply.against.case}
    return with_prose(judgement, wanted, [cases[brief.label] for brief in wanted], models)
