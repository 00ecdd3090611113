"""What counts as a negation, for counting one or comparing one."""

import re

NEGATORS = frozenset({"not", "no", "never", "none", "nobody", "nothing", "neither", "nor"})
_CONTRACTED = re.compile(
    r"\b(can(?=not)|ca|wo|is|are|was|were|do|does|did|has|have|had|would|could|should|ai)"
    r"(?:(?<=can)not|n'?t)\b",
    re.IGNORECASE,
)
_STEMS = {"ca": "can", "wo": "will"}


def spelled_out(text: str) -> str:
    """With "will not" for "won't", and so on, whether or not the apostrophe was typed."""
    return _CONTRACTED.sub(lambda found: f"{_STEMS.get(found[1].lower(), found[1])} not", text)


def negations(text: str) -> int:
    return sum(word in NEGATORS for word in re.findall(r"\w+", spelled_out(text).lower()))
