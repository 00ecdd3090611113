"""A text as a sequence of comparable terms: lemmas, figures and negations."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.text.negation import NEGATORS, spelled_out
from pipeline.text.quantities import quantities

NOT = "not"
BUCKETS = 2**16

_WORD = re.compile(r"[^\W\d_]+")
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in [
        (r"'(?:s|re|ve|ll|d|m)\b", ""),
        (r"%|\bper cent\b", " percent "),
        (r"&", " and "),
        (r"\bno\. ?(?=\d)", "number "),
        (r"\b(?:covid|coronavirus)(?:[- ]?19)?\b", "Covid"),
        (r"\b(?:united states(?: of america)?|u\.s\b\.?(?:a\.)?|usa|(?-i:US))(?!\w)", "America"),
        (r"(?<=\bthe )us\b", "America"),
    ]
]
# Stop words that turn a claim round, and so must be compared.
_TELLING = {
    *("more", "less", "most", "least", "up", "down", "over", "under", "above", "below", "before"),
    *("after", "all", "every", "only", "some", "first", "last", "against", "without", "always"),
    *("give", "take", "keep", "few", "many"),
}
_TITLES = {"president", "senator", "sen", "representative", "rep", "governor", "gov", "mayor", "dr"}
_NO_NAMES = _TELLING | _TITLES


@dataclass(frozen=True, slots=True)
class Term:
    key: str
    """The lemma, or a figure's value written out."""
    figure: bool = False
    name: bool = False

    @property
    def bucket(self) -> int:
        """The term's place in the table of word rarities."""
        return zlib.crc32(self.key.encode()) % BUCKETS


@lru_cache(maxsize=512)
def terms(text: str) -> tuple[Term, ...]:
    """What carries a text's meaning, in order. "$40m" and "forty million" are one term."""
    text = spelled_out(text)
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    tokens: list[str | float] = []
    position = 0
    for quantity in quantities(text):
        # The article of "a year" is no figure.
        if text[quantity.start : quantity.end].lower() not in ("a", "an"):
            tokens += [*_WORD.findall(text, position, quantity.start), quantity.value]
            position = quantity.end
    tokens += _WORD.findall(text, position)
    shouted = sum(str(token)[0].isupper() for token in tokens) > 0.7 * len(tokens)
    found: list[Term] = []
    for index, token in enumerate(tokens):
        if not isinstance(token, str):
            found.append(Term(f"{token:.12g}", figure=True))
        elif (word := token.lower()) in NEGATORS:
            found.append(Term(NOT))
        elif word in _TELLING or word not in STOP_WORDS:
            capital = bool(index) and token[0].isupper() and not shouted
            lemma, listed = lemma_of(word)
            found.append(Term(lemma, name=word not in _NO_NAMES and (capital or not listed)))
    return tuple(found)


@lru_cache(maxsize=32768)
def lemma_of(word: str) -> tuple[str, bool]:
    """A lower-case word's lemma, and whether a dictionary of common words lists it."""
    lemmas = getAllLemmas(word)
    forms = lemmas.get("VERB") or lemmas.get("NOUN") or [word.removesuffix("s") or word]
    return str(forms[0]), bool(lemmas) or word in STOP_WORDS
