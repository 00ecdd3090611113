"""Whether one claim only rewords another, by the strictest test that a ruling must pass."""

from collections.abc import Sequence

from pipeline.exfake.facts import match
from pipeline.models import Models
from pipeline.types import Claim, FactCheck, Rating, Relation


def reworded(claim: Claim, others: Sequence[Claim], models: Models) -> int | None:
    """The position of the one that `claim` rewords, if any. A denial is no rewording."""
    # Half True carries over only where each implies the other, so one that says more is not taken.
    checks = [
        FactCheck(str(place), said.text, Rating.HALF_TRUE, speaker=said.speaker, stated=said.date)
        for place, said in enumerate(others)
    ]
    same = (m for m in match(claim, checks, models) if m.settles and m.relation is Relation.SAME)
    return next((int(found.check.url) for found in same), None)
