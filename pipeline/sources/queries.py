"""Other ways to ask for a claim than its own wording."""

import re

from pipeline.defense.parts import parts
from pipeline.limits import CLAIM_CHARS
from pipeline.sources.search import keywords

_NAME_OR_FIGURE = re.compile(r"(?<![\w'’])[A-Z0-9][\w'’.,]*")


def other_queries(claim: str) -> list[str]:
    """Its parts, its keywords, and its names and figures alone, the most useful first.

    A page that gives the real figure or event often shares only the names with a false claim.
    """
    claim = claim[:CLAIM_CHARS]
    names = keywords(" ".join(_NAME_OR_FIGURE.findall(claim)))
    subjects = (" ".join(words) for words in (keywords(claim), names) if len(words) > 1)
    return [*parts(claim), *subjects]
