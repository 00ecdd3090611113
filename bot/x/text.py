"""Text as X counts it, and as X would turn it into pings and links."""

import importlib
import importlib.resources
import re
import sys
import types
import unicodedata
from functools import cache

LIMIT = 280

_LINK = re.compile(r"https?://(?:www\.)?([^\s/?#]*)\S*", re.IGNORECASE)
_SIGN = re.compile(r"[@＠#＃]+(?=\S)")
_CASHTAG = re.compile(r"(?<!\$)\$+(?=[^\W\d])")
_RANK = re.compile(r"[0-9]{1,9}(?:[ .,;:!?)]|$)")
# A top-level domain opens with a letter and has two characters: not "U.S.-born" or "1.5".
_DOT = re.compile(r"(?<=[^\s.])\.(?=[^\W\d_][^\s\d.,;:!?'\"’”)\]-])")
_INERT_DOT = "\N{ONE DOT LEADER}"
"""It reads as a full stop, and makes no link."""


def weight(text: str) -> int:
    """The length that X holds against its limit."""
    return int(_twitter_text().parse_tweet(text).weightedLength)


def is_link(url: str) -> bool:
    """Whether X would take all of `url`, and nothing else, as one link."""
    return url.startswith(("http://", "https://")) and _twitter_text().extract_urls(url) == [url]


def has_link(text: str) -> bool:
    return bool(_twitter_text().extract_urls(text))


def defused(text: str) -> str:
    """One line that reads like `text` but holds no mention, hashtag, cashtag or link."""
    # Invisible characters go first, so that none can hide a sign from the rules below.
    visible = (c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    text = " ".join(unicodedata.normalize("NFC", "".join(visible)).split())
    text = _LINK.sub(r"\1", text)
    text = _SIGN.sub(_disarmed, text)
    return _DOT.sub(_INERT_DOT, _CASHTAG.sub("", text))


def _disarmed(sign: re.Match[str]) -> str:
    # A hashtag needs a letter, so "#1" is safe as it is.
    if sign[0] == "#" and _RANK.match(sign.string, sign.end()):
        return "#"
    return f"{sign[0][-1]} " if _glued(sign) else ""


def _glued(sign: re.Match[str]) -> bool:
    """In "me@home" or "#2b" the sign carries meaning, so a space disarms it instead."""
    before = sign.string[: sign.start()][-1:]
    return bool(before.strip(" (“\"'")) or sign.string[sign.end()].isdigit()


@cache
def _twitter_text() -> types.ModuleType:
    """twitter-text-parser, which reads one data file through the retired `pkg_resources`."""
    stand_in = types.ModuleType("pkg_resources")
    vars(stand_in)["resource_string"] = lambda module, name: (
        importlib.resources.files(module.rpartition(".")[0]).joinpath(name).read_bytes()
    )
    lent = sys.modules.setdefault("pkg_resources", stand_in) is stand_in
    try:
        return importlib.import_module("twitter_text")
    finally:
        if lent:
            del sys.modules["pkg_resources"]
