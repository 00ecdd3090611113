"""Whether a ruling carries over from a rated statement to a claim that matches it.

Being about the same claim is not enough. Falsehood carries to a claim that says at least as much
as the statement, and truth to one that says no more.
"""

from pipeline.exfake.contrast import contrast, repeats
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import weights
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.text.negation import affirmed
from pipeline.types import Match, Relation, Verdict

_SURE = 0.75
_CERTAIN = 0.97
"""From here the verifier outweighs NLI, which withholds entailment over any missing detail."""


def carries(claim: str, found: Match, verdict: Verdict, models: Models) -> bool:
    """`verdict` is what the match would give the claim."""
    text, check = gist(claim), found.check
    statement, around = gist(check.statement), f"{gist(check.title or '')} {check.speaker or ''}"
    if repeats(text, statement):
        return True
    if found.probability < _SURE:
        return False
    denial, rarity = found.relation is Relation.DENIES, weights(models.weights).rarity
    if denial and verdict is Verdict.FALSE:
        return contrast(text, statement, around, rarity).stated >= 0.5
    if denial:
        # "Turbines make no noise" contradicts "turbine noise causes cancer", and is false too.
        # Only a denial of the whole statement is true, so the two must agree once it is undone.
        text, statement = affirmed(text), affirmed(statement)

    def follows(premise: str, hypothesis: str, relation: int = ENTAILS) -> bool:
        return bool(models.read([(premise, hypothesis)]).probabilities[0, relation] > 0.5)

    c = contrast(text, statement, around, rarity)
    if follows(text, statement, CONTRADICTS):
        return False
    differs = c.negated or c.figures_lost or c.figures_added
    enough = 0.8 if denial or c.names_lost else 0.7
    if c.claimed >= 0.9 and c.stated >= enough and c.in_order >= 0.7 and not differs:
        return True
    certain = found.probability >= _CERTAIN and c.stated >= 0.5 and not c.negated
    excused = not denial and (certain or verdict is Verdict.TRUE)
    as_much = excused or follows(text, statement)
    return as_much and (verdict is Verdict.FALSE or follows(statement, text))
