"""Ex-Source: how far whoever made a claim can be trusted, overall and by topic."""

from pipeline.defense.sites import Reliability
from pipeline.exfake.meanings import meanings
from pipeline.exfake.statements import gist
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.types import NEUTRAL, Rating

OTHER = "other"
TOPICS = {
    "abortion": "abortion, Planned Parenthood, contraception and reproductive rights",
    "civil rights": "racism, discrimination, gay and transgender rights, religion and free speech",
    "climate and energy": "climate change, pollution, the environment, oil, gas and wind energy",
    "crime": "crime, murder, police, arrests, prisons, illegal drugs and the courts",
    "economy": "the economy, jobs, unemployment, wages, poverty, prices, trade and business",
    "education": "schools, teachers, students, college tuition and education",
    "elections": "elections, voters, ballots, voter fraud, polls and campaigns",
    "foreign affairs": "war, the military, terrorism, Russia, China, Iran and foreign policy",
    "guns": "guns, mass shootings, background checks and the Second Amendment",
    "health": "health care, insurance, Medicare, hospitals, viruses, vaccines and disease",
    "immigration": "immigration, illegal immigrants, refugees, deportation and the border",
    "taxes and spending": "taxes, the budget, government spending, debt and Social Security",
    "transport": "roads, bridges, trains, cars, airlines and public transport",
}
"""Each topic with the description whose embedding stands for it."""
_LEAST_COSINE = 0.2
STARTS = {
    Reliability.RELIABLE: Rating.MOSTLY_TRUE.confidence,
    Reliability.ENCYCLOPEDIA: 70.0,
    Reliability.CONTESTED: 44.0,
    Reliability.UNRELIABLE: 28.0,
    Reliability.SATIRE: Rating.PANTS_FIRE.confidence,
}
"""A rated site's legitimacy before any check. Where anyone can post, the site says nothing."""
_START_WEIGHT = 3
"""A rating sums up many pages, so one check must not undo it."""


def legitimacy(total: float, count: int, overall_mean: float, start: float | None = None) -> float:
    """The Bayesian average of a source's confidences, 0-100 (ExFake, Eq. 1, with E = 1).

    A site's `start` takes the place of the overall mean.
    """
    if start is not None:
        return (total + start * _START_WEIGHT) / (count + _START_WEIGHT)
    return (total + overall_mean) / (count + 1) if count else NEUTRAL


def topic_of(text: str, models: Models) -> str:
    """One of `TOPICS`, or `OTHER`."""
    return nearest_topics(meanings([gist(text)], models), models.embed(list(TOPICS.values())))[0]


def nearest_topics(vectors: Floats, descriptions: Floats) -> list[str]:
    names = list(TOPICS)
    cosines = vectors @ descriptions.T
    return [names[row.argmax()] if row.max() >= _LEAST_COSINE else OTHER for row in cosines]
