"""A text as a sequence of comparable terms: lemmas, figures and negations."""

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from lemminflect import getAllLemmas
from spacy.lang.en.stop_words import STOP_WORDS

NOT = "not"
BUCKETS = 2**16

_UNITS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SPELLED = {word: n for n, word in enumerate(_UNITS)} | {
    w: 20 + 10 * n for n, w in enumerate(_TENS)
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"k": 1e3, "m": 1e6, "mil": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12}
_TOKEN = re.compile(r"\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?|[^\W\d_]+")
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in [
        (r"\bcan(?:not|'?t)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(is|are|was|were|do|does|did|has|have|had|would|could|should|ai)n'?t\b", r"\1 not"),
        (r"'(?:s|re|ve|ll|d|m)\b", ""),
        (r"%|\bper cent\b", " percent "),
        (r"&", " and "),
        (r"\bno\. ?(?=\d)", "number "),
        (r"\b(?:covid|coronavirus)(?:[- ]?19)?\b", "Covid"),
        (r"\b(?:united states(?: of america)?|u\.s\b\.?(?:a\.)?|usa|(?-i:US))(?!\w)", "America"),
        (r"(?<=\bthe )us\b", "America"),
    ]
]
_NEGATORS = {"not", "no", "never", "none", "nobody", "nothing", "neither", "nor"}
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
    for pattern, spelling in _SPELLINGS:
        text = pattern.sub(spelling, text)
    tokens = _TOKEN.findall(text)
    shouted = sum(token[0].isupper() for token in tokens) > 0.7 * len(tokens)
    found: list[Term] = []
    value, previous = 0.0, ""
    for index, token in enumerate(tokens):
        word = token.lower()
        if word in _SCALES and previous and (previous[0].isdecimal() or previous in _SPELLED):
            value *= _SCALES[word]
            found[-1] = _figure(value)
        elif previous in _TENS and word in _UNITS[1:10]:
            value += _SPELLED[word]
            found[-1] = _figure(value)
        elif word in _SPELLED or word[0].isdecimal():
            value = _SPELLED[word] if word in _SPELLED else float(word.replace(",", ""))
            found.append(_figure(value))
        elif len(word) > 1 and word in _SCALES and previous == "a":
            found.append(_figure(_SCALES[word]))
        elif word in _NEGATORS:
            found.append(Term(NOT))
        elif word in _TELLING or word not in STOP_WORDS:
            capital = bool(index) and token[0].isupper() and not shouted
            lemma, listed = lemma_of(word)
            found.append(Term(lemma, name=word not in _NO_NAMES and (capital or not listed)))
        previous = word
    return tuple(found)


@lru_cache(maxsize=32768)
def lemma_of(word: str) -> tuple[str, bool]:
    """A lower-case word's lemma, and whether a dictionary of common words lists it."""
    lemmas = getAllLemmas(word)
    forms = lemmas.get("VERB") or lemmas.get("NOUN") or [word.removesuffix("s") or word]
    return str(forms[0]), bool(lemmas) or word in STOP_WORDS


def _figure(value: float) -> Term:
    return Term(f"{value:.12g}", figure=True)
