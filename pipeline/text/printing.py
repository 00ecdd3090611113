"""Other people's text, made safe to show in a terminal, a log or a cell."""

import re

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with nothing that moves the cursor, recolours, retitles or reverses text."""
    return " ".join(_CONTROL.sub("", _ESCAPE.sub("", text)).split())
