"""The note on rulings that settle nothing, which `pipeline.exfake.near` now writes."""

from collections.abc import Sequence

from pipeline.exfake.facts import explained
from pipeline.exfake.near import summary
from pipeline.models import Models
from pipeline.types import Claim, Match


def caveat(claim: Claim, matches: Sequence[Match], models: Models | None = None) -> str | None:
    if any(match.settles for match in matches):
        return None
    return summary(explained(claim, matches, models or Models())) or None
