"""The noun phrases of a plain sentence, which a later pronoun may stand for."""

import re
from itertools import groupby

from pipeline.claims.lexicon import DETERMINERS, SUBJECT_PRONOUNS, word_set
from pipeline.models import Models, Role

MOST_WORDS = 60
_LONGEST = 8
_SOUND = 0.5
_NAME = re.compile(r"(?<= )[A-Z][a-z]{1,20}(?: [A-Z][\w-]{1,20}){1,2}")
_VAGUE = SUBJECT_PRONOUNS | word_set(
    "his her their its him them me us this that these those what how let here no good"
)


def main_phrases(sentence: str, models: Models) -> list[str]:
    """Whichever of its subject and object name something."""
    spans = _spans(sentence, models)
    found = (_phrase(spans[role]) for role in (Role.SUBJECT, Role.OBJECT) if role in spans)
    return [phrase for phrase in found if phrase]


def subject_of(sentence: str, models: Models) -> list[str]:
    return _spans(sentence, models).get(Role.SUBJECT, [])


def is_clause(sentence: str, models: Models) -> bool:
    """Sound, and with a main verb."""
    return is_sound(sentence, models) and Role.VERB in _spans(sentence, models)


def is_sound(sentence: str, models: Models) -> bool:
    """Whether the tagger takes it for a well-formed sentence."""
    words = _words(sentence)
    return bool(words) and models.clause(words).sound >= _SOUND


def names_in(sentence: str) -> list[str]:
    """Names of two or three words, after the sentence's first word."""
    return [] if sentence.istitle() else _NAME.findall(sentence)


def _words(sentence: str) -> list[str]:
    return sentence.rstrip(".!?").split()[:MOST_WORDS]


def _spans(sentence: str, models: Models) -> dict[int, list[str]]:
    """The first run of words in each role."""
    words = _words(sentence)
    roles = models.clause(words).roles.argmax(1).tolist() if words else []
    spans: dict[int, list[str]] = {}
    for role, run in groupby(zip(roles, words, strict=True), key=lambda pair: pair[0]):
        spans.setdefault(role, [word for _, word in run])
    return spans


def _phrase(words: list[str]) -> str:
    first, *rest = " ".join(words).partition(",")[0].split() or ["it"]
    vague = first.lower().partition("'")[0] in _VAGUE
    if vague or len(rest) >= _LONGEST or re.search(r'[":;()]', "".join(words)):
        return ""
    if first.lower() in DETERMINERS:
        first = "the" if first.lower() in ("a", "an") else first.lower()
    return " ".join([first, *rest])
