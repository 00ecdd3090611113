"""Surface facts about a sentence that NLI is known to overlook: numbers, names and hearsay.

They are features for the trained judge and guards on what it may cite. None gives a verdict.
"""

import calendar
import re
from functools import lru_cache

from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_CONTRACTION = re.compile(r"\w+n't\b|'(?:s|re|ve|ll|d|m)\b", re.I)
_CALENDAR = frozenset(name.lower() for name in (*calendar.day_name, *calendar.month_name))
_NEGATION = re.compile(r"\b(?:not|no|never|none|nobody|neither|without|cannot)\b|n't\b", re.I)
_SPELLED = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_SCALES["trillion"] = 1e12
_NUMBER = re.compile(
    rf"(\d{{1,15}}(?:,\d{{3}}){{0,5}}(?:\.\d+)?|\b(?:{'|'.join(_SPELLED)})\b)"
    rf"(?: ?({'|'.join(_SCALES)})\b)?"
)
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


@lru_cache(maxsize=8192)
def _lemma(word: str) -> str:
    lemmas = getAllLemmas(word)
    return str((lemmas.get("VERB") or lemmas.get("NOUN") or [word.removesuffix("s")])[0])


@lru_cache(maxsize=512)
def content_words(text: str) -> frozenset[str]:
    words = _WORD.findall(_CONTRACTION.sub("", text).lower())
    return frozenset(_lemma(w) for w in words if w not in STOP_WORDS)


def negations(text: str) -> int:
    return len(_NEGATION.findall(text))


def numbers(text: str) -> frozenset[float]:
    """The values in a text, so that "$40m" and "40 million" agree."""
    return frozenset(
        (_SPELLED.index(value) + 2 if value in _SPELLED else float(value.replace(",", "")))
        * _SCALES.get(scale, 1)
        for value, scale in _NUMBER.findall(text.lower())
    )


def names(text: str) -> frozenset[str]:
    """Words that name something: capitalised mid-sentence, or in no dictionary."""
    words = _WORD.findall(_CONTRACTION.sub("", text))
    shouted = sum(word[0].isupper() for word in words) > 0.7 * len(words)
    return frozenset(
        _lemma(word.lower())
        for index, word in enumerate(words)
        if word.isalpha()
        and len(word) > 2
        and word.lower() not in STOP_WORDS
        and word.lower() not in _CALENDAR
        and ((index and word[0].isupper() and not shouted) or not getAllLemmas(word.lower()))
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
