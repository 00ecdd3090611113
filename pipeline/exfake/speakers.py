"""A rated statement in the third person, since "I" and "we" mean whoever was rated for it."""

import re

from pipeline.exfake.attribution import attribution
from pipeline.exfake.statements import words

_I = re.compile(
    r"\b(?:(?<!War )I(?:'(?P<short>m|ve|ll|d)| (?P<verb>am|have))?|(?P<own>[Mm]y)|me)\b(?![-.]\w)"
)
_VERBS = {"m": " is", "am": " is", "ve": " has", "have": " has", "ll": " will", "d": " would"}


def voiced(statement: str, speaker: str | None, claim: str) -> str:
    """As a third person would put it, unless the claim is in the first person too."""
    if not speaker or not _is_a_name(speaker) or _I.search(claim):
        return statement

    def named(found: re.Match[str]) -> str:
        ending = "'s" if found["own"] else _VERBS.get(found["short"] or found["verb"], "")
        return speaker + ending

    # In "Lee said I will resign", the speaker is only passing on another's "I".
    said = attribution(statement)
    if _I.search(said.who if said else statement):
        return _I.sub(named, statement)
    surname = words(speaker)[-1]
    meant = surname in words(claim.replace("'s", "")) and surname not in words(statement)
    return f"{speaker}: {statement}" if meant else statement


def _is_a_name(speaker: str) -> bool:
    """Not "Bloggers" or "Viral image"."""
    parts = speaker.split()
    return len(parts) > 1 and parts[-1][0].isupper()
