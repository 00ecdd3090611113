"""A ruling in its publisher's own words."""

import re

from pipeline.sources.rulings import parse_ruling
from pipeline.text.plain import plain
from pipeline.types import FactCheck

BRIEF, WHOLE = 50, 300
"""The longest label in a headline, and anywhere."""
_SLUG = re.compile(r"[a-z-]*")
_FINDING = re.compile(r"(.+?[.!:]) ")


def as_published(check: FactCheck) -> str | None:
    """The label; None where it is not known."""
    if check.label != "":
        return check.label
    if not _SLUG.fullmatch(check.ruling):
        return check.ruling
    return check.rating.label if check.rating else check.ruling.replace("-", " ").title() or None


def rated(check: FactCheck, what: str = "", longest: int = BRIEF) -> str:
    """For example, "The Washington Post rated this “Four Pinocchios”", with `what` as "this"."""
    label = _quoted(check, longest)
    parts = [check.publisher, "rated" if label else "checked", what, label]
    return " ".join(filter(None, parts))


def _quoted(check: FactCheck, longest: int) -> str:
    """Empty where the label does not fit, since half of one may say the opposite of the whole."""
    label = " ".join(plain((as_published(check) or "")[: 2 * WHOLE]).replace('"', "'").split())
    if check.rating and label in ("", check.rating.label):
        return label or f"the equivalent of {check.rating.label}"
    finding = _FINDING.match(label) if len(label) > longest else None
    if finding and (check.rating or _stands_alone(finding[1])):
        label = f"{finding[1]} …"
    return f"“{label}”" if 0 < len(label) <= longest else ""


def _stands_alone(opening: str) -> bool:
    """As "Misleading:" does. Where "True." opens a label with no rating, the rest takes it back."""
    return len(opening.split()) <= 2 and len(opening) > len("Yes.") and not parse_ruling(opening)
