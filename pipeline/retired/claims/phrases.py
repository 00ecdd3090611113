"""The noun phrases of a plain sentence, which a later pronoun may stand for."""

import re

from pipeline.claims.lexicon import (
    AUXILIARIES,
    BE,
    CONJUNCTIONS,
    DETERMINERS,
    LEADS_ON,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    Lexicon,
    classes,
    in_dictionary,
    verb_forms,
    word_set,
)

_LONGEST = 8
_SETTING = re.compile(r"^(?:In|On|At|Last|After) [^,]{1,30}, ")
_TIMES = word_set("yesterday today last this next again tomorrow")
_ENDS_PHRASE = (PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | _TIMES) - {"of"}
_VAGUE = SUBJECT_PRONOUNS | word_set(
    "his her their its him them me us this that these those what how let here no good"
)


def subject_and_object(sentence: str, lexicon: Lexicon) -> list[str]:
    """Whichever of the two name something. A bare phrase is its own subject."""
    words = _SETTING.sub("", sentence).rstrip(".!?").split()[: 4 * _LONGEST]
    size = len(words)
    verb = start = next((i for i in range(1, size) if _is_verb(words, i, lexicon)), size)
    while start < size and (_is_verb(words, start, lexicon) or words[start] in ("not", "to")):
        start += 1
    describes_subject = verb + 1 == start and words[verb] in BE
    if start < size and words[start] in PREPOSITIONS:
        start += 1
    end = next((i for i in range(start, size) if words[i] in _ENDS_PHRASE), size)
    found = [_phrase(words[:verb]), "" if describes_subject else _phrase(words[start:end])]
    return [phrase for phrase in found if phrase]


def _is_verb(words: list[str], index: int, lexicon: Lexicon) -> bool:
    word, before = words[index].lower(), words[index - 1].lower()
    if word in AUXILIARIES - {"may", "will"} or word.endswith("n't") or word == "been":
        return True
    if before in LEADS_ON - {"to"} or before.endswith("'s"):
        return False
    if words[index].istitle() and not all(w.istitle() or w in LEADS_ON for w in words[:6]):
        return False
    forms = verb_forms(word)
    if "VBG" in forms:
        return before in BE or before == "been"
    only_past = bool(forms & {"VBD", "VBN"}) and "VB" not in forms
    return word in AUXILIARIES or only_past or lexicon.verb_share(word) > 0.4


def _phrase(words: list[str]) -> str:
    words = " ".join(words).partition(",")[0].split()
    while words and "ADV" in classes(words[-1]) and "NOUN" not in classes(words[-1]):
        words.pop()
    if not 0 < len(words) <= _LONGEST or re.search(r'[":;()]', "".join(words)):
        return ""
    first = words[0].lower()
    if first.partition("'")[0] in _VAGUE or first in PREPOSITIONS | CONJUNCTIONS | _TIMES:
        return ""
    if words[-1].lower() in LEADS_ON:
        return ""
    if first in DETERMINERS:
        return " ".join(["the" if first in ("a", "an") else first, *words[1:]])
    nouns = [w for w in words if "NOUN" in classes(w.lower()) or not in_dictionary(w.lower())]
    return " ".join(words) if nouns else ""
