"""What an editor may put in a draft. X would refuse the rest only later, when nobody is looking."""

import re
import unicodedata

from bot.x.render import ROOM, is_quote
from bot.x.text import weight
from pipeline.claims.links import links_in
from pipeline.limits import Refused, require_within

_MENTION = re.compile(r"(?<![\w/])[@＠]\w")
_CASHTAG = re.compile(r"(?<!\S)\$[A-Za-z]")
_LONGEST = 10_000


def postable(text: str) -> str:
    """The text as it will be sent. Raises `Refused` with what is wrong with it."""
    require_within(len(text), _LONGEST, "That text")
    lines = (line.rstrip() for line in text.replace("\t", " ").splitlines())
    text = unicodedata.normalize("NFC", "\n".join(lines).strip())
    if not text:
        raise Refused("That text is empty. To send nothing, reject the draft.")
    if any(unicodedata.category(c) in ("Cc", "Cs") for c in text.replace("\n", "")):
        raise Refused("That text has control characters, or is not UTF-8.")
    if (used := weight(text)) > ROOM:
        raise Refused(f"X counts that as {used} characters, and there is room for {ROOM}.")
    if _MENTION.search(text):
        raise Refused("X does not let a bot mention other accounts. Leave out the @.")
    if len(_CASHTAG.findall(text)) > 1:
        raise Refused("X allows a bot one cashtag at most.")
    if any(map(is_quote, links_in(text))):
        raise Refused("A link to a post on X would quote it, which X does not let a bot do.")
    return text
