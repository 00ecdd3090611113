"""A sentence's content words, names and negations."""

import calendar
import re
from functools import lru_cache

from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

_WORD = re.compile(r"[^\W_]+")
_CONTRACTION = re.compile(r"\w+n't\b|'(?:s|re|ve|ll|d|m)\b", re.I)
_CALENDAR = frozenset(name.lower() for name in (*calendar.day_name, *calendar.month_name))
_NEGATION = re.compile(r"\b(?:not|no|never|none|nobody|neither|without|cannot)\b|n't\b", re.I)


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
