"""One spelling for text from anywhere."""

import html
import re
import unicodedata

_QUOTES = str.maketrans("‘’‚`´“”„", "'''''\"\"\"")
_NO_CHARACTER = re.compile(r"&#[0-9]{100,};?")
_MOST_MARKS = 30
_MARKS_OR_SYMBOLS = re.compile(rf"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){{{_MOST_MARKS},}}")
_LONG_RUN = re.compile(r"(?<!\S)(\S{300})\S+")


def plain(text: str) -> str:
    """One spelling for quotes, entities and spaces, without invisible characters."""
    text = unicodedata.normalize("NFKC", unstacked(unescaped(text).translate(_QUOTES)))
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    return re.sub(r"[^\S\n]+", " ", visible).strip()


def pages_of(text: str) -> list[tuple[int | None, str]]:
    """Each page with its number. A form feed ends a page, so a text with none has no numbers."""
    return list(enumerate(text.split("\f"), 1)) if "\f" in text else [(None, text)]


def unescaped(text: str) -> str:
    """As `html.unescape`, which raises on an entity of thousands of digits."""
    return html.unescape(_NO_CHARACTER.sub("", text))


def unstacked(text: str) -> str:
    """Without heaps of accents on one letter, which take quadratic time to normalise."""

    def thinned(run: re.Match[str]) -> str:
        kept, rest = run[0][:_MOST_MARKS], run[0][_MOST_MARKS:]
        return kept + "".join(
            c for c in rest if not unicodedata.combining(unicodedata.normalize("NFKD", c)[0])
        )

    return _MARKS_OR_SYMBOLS.sub(thinned, text)


def without_long_runs(text: str) -> str:
    """With any run that has no space cut short, since spaCy takes quadratic time over one."""
    return _LONG_RUN.sub(r"\1", text)
