"""The word lists of the first evidence judge."""

import re

from pipeline.text.negation import negations
from pipeline.text.quantities import numbers
from pipeline.text.words import content_words, names

__all__ = ["content_words", "is_debunking", "is_hearsay", "names", "negations", "numbers"]

_HEARSAY = re.compile(
    r"\b(?:claim(?:s|ed|ing)?|rumou?r\w*|alleg\w+|purport\w+|supposedly|viral|memes?|"
    r"circulat\w+|unconfirmed|unverified|conspiracy|word is|"
    r"(?:ignore|disregard)\b[^.]{0,30}\binstructions|"
    r"(?:posts?|people|users?|tweets?|blogs?|messages?|videos?|some|many)\b[^.,;]{0,30}"
    r"\b(?:say|says|said|saying|insists?|believe|suggests?|warns?))\b",
    re.I,
)
_ABOUT_SPEECH = re.compile(r"\b(?:said|says?|wrote|tweeted|stated|told|called|posted|quoted)\b")
_DEBUNKING = re.compile(
    r"\b(?:fake[ds]?|hoax\w*|false(?:ly|hoods?)?|untrue|not (?:true|real)|isn't (?:true|real)|"
    r"debunk\w*|satir\w+|parody|myths?|bogus|fabricat\w+|doctored|photoshop\w*|scams?|"
    r"baseless|unfounded|no (?:evidence|truth|such|record)|misleading|"
    r"mis(?:inform|attribut|quot)\w+|"
    r"(?:is|are|'s) (?:wrong|incorrect|inaccurate|nonsense)|not the case|"
    r"(?:never|n't|not) happen\w*|"
    r"urban legends?|made[- ]up|prank\w*|den(?:y|ies|ied))\b|^no,",
    re.I,
)


def is_hearsay(text: str, claim: str) -> bool:
    """Whether a sentence reports that something is being said, where the claim asserts it."""
    if _HEARSAY.search(text):
        return not _HEARSAY.search(claim)
    wanted = content_words(claim)
    quotes = (content_words(quote) for quote in text.split('"')[1::2])
    repeated = any(len(wanted & quote) >= max(3, 0.6 * len(wanted)) for quote in quotes)
    return repeated and not _ABOUT_SPEECH.search(claim)


def is_debunking(text: str, claim: str) -> bool:
    """Whether a sentence calls something a fake, in words that the claim does not use itself."""
    return any(word.lower() not in claim.lower() for word in _DEBUNKING.findall(text))
