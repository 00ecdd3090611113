"""One spelling for a claim and a rated statement, so that the two can be compared."""

import html
import re
import unicodedata

LONGEST = 700
"""Characters that are compared; the longest rated statements are about this long."""

_APOSTROPHES = str.maketrans("‘’‚`´", "'''''")
_LINK = re.compile(r"(?:https?://|pic\.twitter\.com/)\S+")
_TAG = re.compile(r"[#@](\w*[^\W\d]\w*)")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_SIGNATURE = re.compile(r"\([^()]{1,30}\) [A-Z][a-z]+ \d{1,2}, \d{2,4}\.?\s*$")
_MARKS = re.compile(r"""["“”„\[\]*]|(?<!\w)'|'(?!\w)""")
_SAYS = re.compile(r"^says?\b(?: that\b)?[,:]? ", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_DOUBLED = re.compile(r'["“”]{2,}')
_ENCLOSED = re.compile(r'["“]([^"“”]*)["”](\.?)')
_FIGURE = re.compile(r"(?<=\d),(?=\d{3})")


def gist(text: str) -> str:
    """What a text asserts, without links, quotation marks or PolitiFact's opening "Says"."""
    text = unicodedata.normalize("NFKC", html.unescape(text[: LONGEST * 4]).translate(_APOSTROPHES))
    text = _SIGNATURE.sub("", _LINK.sub(" ", text))
    text = _TAG.sub(lambda tag: " " + _HUMP.sub(" ", tag[1]), _MARKS.sub("", text))
    text = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    return _SAYS.sub("", " ".join(text.split()))[:LONGEST]


def undoubled(text: str) -> str:
    """With one quotation mark where a spreadsheet's escaping or a scraper left several."""
    return _DOUBLED.sub(lambda run: "” “" if run[0] == "”“" else run[0][0], text)


def unquoted(text: str) -> str:
    """Without the quotation marks that enclose all of it."""
    text = undoubled(text.strip())
    return whole[1].strip() + whole[2] if (whole := _ENCLOSED.fullmatch(text)) else text


def words(text: str) -> list[str]:
    """Lower-case words without accents, the same however a text was punctuated."""
    text = _FIGURE.sub("", text.casefold().replace("'", "").replace("%", " percent "))
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(bare)


def search_words(text: str) -> list[str]:
    """The words of a gist as FTS5 splits them, up to a number that bounds a search's cost."""
    return list(dict.fromkeys(word for word in _WORD.findall(text.lower()) if len(word) > 1))[:60]
