"""A sentence's content words and names."""

import calendar
import re
from functools import lru_cache

from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.text.terms import lemma_of

_WORD = re.compile(r"[^\W_]+")
_CONTRACTION = re.compile(r"\b\w+n't\b|'(?:s|re|ve|ll|d|m)\b", re.I)
_CALENDAR = frozenset(name.lower() for name in (*calendar.day_name, *calendar.month_name))


@lru_cache(maxsize=512)
def content_words(text: str) -> frozenset[str]:
    words = _WORD.findall(_CONTRACTION.sub("", text).lower())
    return frozenset(lemma_of(w)[0] for w in words if w not in STOP_WORDS)


def names(text: str) -> frozenset[str]:
    """Words that name something: capitalised mid-sentence, or in no dictionary."""
    words = _WORD.findall(_CONTRACTION.sub("", text))
    shouted = sum(word[0].isupper() for word in words) > 0.7 * len(words)
    return frozenset(
        lemma_of(word.lower())[0]
        for index, word in enumerate(words)
        if word.isalpha()
        and len(word) > 2
        and word.lower() not in STOP_WORDS
        and word.lower() not in _CALENDAR
        and ((index and word[0].isupper() and not shouted) or not getAllLemmas(word.lower()))
    )
