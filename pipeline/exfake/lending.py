"""Whether a ruling carries over from a rated statement to a claim that matches it.

A match says at least what the statement says, or its opposite, and that is enough for falsehood.
Truth carries only to a claim that says no more than the ruling established: "born on Mars"
contradicts a false "born in Peru", and is false too.
"""

from pipeline.claims.language import in_another_language
from pipeline.exfake.contrast import repeats
from pipeline.exfake.speakers import voiced
from pipeline.exfake.statements import gist
from pipeline.models import ENTAILS, Models, Stance
from pipeline.types import Match, Relation, Verdict

_FOLLOWS = 0.5
_DENIAL_FOLLOWS = 0.1
"""Lower, since a denial mostly adds a word on what is so instead."""


def carries(claim: str, found: Match, verdict: Verdict, models: Models) -> bool:
    """`verdict` is what the match would give the claim."""
    text, statement = gist(claim), gist(found.check.statement)
    if verdict is Verdict.FALSE or repeats(text, statement):
        return True
    denial = found.relation is Relation.DENIES
    statement = voiced(statement, found.check.speaker, text)
    pair = f"It is false that {statement}" if denial else statement, text
    if in_another_language(text, models):
        return bool(models.read_foreign([pair]).probabilities[0, ENTAILS] >= _FOLLOWS)
    stances = models.compare([pair]).probabilities[0]
    if denial:
        return bool(stances[Stance.SUPPORTS] >= _DENIAL_FOLLOWS)
    return bool(stances[Stance.SUPPORTS] + stances[Stance.RELAYS] >= _FOLLOWS)
