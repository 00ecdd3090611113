"""One spelling for text from anywhere."""

import html
import re
import unicodedata

_QUOTES = str.maketrans("‘’‚`´“”„", "'''''\"\"\"")


def plain(text: str) -> str:
    """One spelling for quotes, entities and spaces, without invisible characters."""
    text = unicodedata.normalize("NFKC", html.unescape(text).translate(_QUOTES))
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    return re.sub(r"[^\S\n]+", " ", visible).strip()
