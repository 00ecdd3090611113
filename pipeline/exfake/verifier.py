"""Same claim, denies it, or only related?"""

from collections.abc import Sequence

from pipeline.exfake.contrast import contrast
from pipeline.exfake.statements import gist, words
from pipeline.exfake.weights import weights
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.types import FactCheck, Match, Relation


def verify(claim: str, checks: Sequence[FactCheck], models: Models) -> list[Match]:
    found = [_verified(gist(claim), check, models) for check in checks]
    return sorted(found, key=lambda match: -match.probability)


def _verified(claim: str, check: FactCheck, models: Models) -> Match:
    statement = gist(check.statement)
    if words(claim) == words(statement):
        return Match(check, Relation.SAME, 1.0)
    c = contrast(claim, statement, check.speaker or "", weights(models.weights).rarity)
    if c.stated > 0.6 and not c.other_figure and not c.other_name:
        odds = models.read([(claim, statement)]).probabilities[0]
        if (chance := float(odds[CONTRADICTS if c.negated else ENTAILS])) > 0.8:
            return Match(check, Relation.DENIES if c.negated else Relation.SAME, chance)
    return Match(check, Relation.RELATED, c.stated / 2)


def adds_nothing(claim: str, found: Match, models: Models) -> bool:
    statement = gist(found.check.statement)
    return contrast(gist(claim), statement, "", weights(models.weights).rarity).claimed > 0.7
