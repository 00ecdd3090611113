"""Who "he" and what "it" is, from the sentences that came before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.claims.lexicon import (
    AUXILIARIES,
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
from pipeline.defense.wording import names
from pipeline.models import Models

_SUBJECT = re.compile(
    r"^(?:(?:But|And|Then|Now|Also|Yet|So|Yesterday|Today|(?:In|On|Last) \w+),? )?"
    r"(?P<word>[Hh]e|[Ss]he|[Tt]hey|[Ii]t|[Hh]is|[Hh]er|[Tt]heir|[Ii]ts)(?=[ '])"
)
_OBJECT = re.compile(
    r"(?<= )(?P<word>it|him|them)(?=[.!]?$| (?:on|in|at|last|yesterday|today|into|for|after)\b)"
)
_EMPTY_IT = re.compile(
    r"[Ii]t(?:'s|'ll| \w+n't| is| was| has been| will(?: be)?| would(?: be)?| can)?"
    r"(?: \w+ly| not| never| now| only)? (?:rain|snow|hail|takes?|took|turn(?:s|ed) out|seems|appears|"
    r"(?:been )?(?:\S+ ){1,5}?(?:that|since|degrees)\b|costs? (?:\S+ ){1,4}?to\b|"
    r"(?:an? )?(?:\w+ ){0,2}?(?:(?!ed )\w)+(?<!ed)(?<!ing) (?:(?:for|in) (?:\S+ ){1,4}?)?to\b)"
)
_SHORT_CLAUSE = 5
_LONGEST_PHRASE = 8
_LOOK_BACK = 3
_PEOPLE = (
    "a man", "a woman", "the governor", "the spokesperson", "John Smith", "Maria Garcia",
    "Senator Johnson", "a doctor", "Wei Chen", "the president", "Obama",
)  # fmt: skip
_THINGS = (
    "a law", "the company", "the city council", "a building", "a town", "a country", "a product",
    "a disease", "the government", "the agency", "Microsoft", "a report", "Springfield", "a plan",
)  # fmt: skip
_PERSONAL = word_set("he she his her him")
_POSSESSIVE = word_set("his her their its")
_TIMES = word_set("yesterday today last this next again tomorrow")


@dataclass(frozen=True, slots=True)
class Resolved:
    text: str
    missing: str | None = None
    """A pronoun that the claim cannot be checked without, and that nothing explains."""


def resolved(claim: str, earlier: Sequence[str], lexicon: Lexicon, models: Models) -> Resolved:
    """`earlier` holds the sentences before the claim, the nearest last."""
    missing, used = None, ""
    for pattern in (_SUBJECT, _OBJECT):
        match = pattern.search(claim)
        if not match or not _points_outside(claim, match):
            continue
        pronoun = match["word"].lower()
        if phrase := _antecedent(pronoun, earlier, used or claim, lexicon, models):
            phrase += "'s" * (pronoun in _POSSESSIVE)
            rest = claim[match.end() :]
            if pronoun not in _POSSESSIVE:
                rest = _uncontracted(rest)
            claim = used = claim[: match.start("word")] + phrase + rest
        # "They found lead in Elmtown's water" can be checked without knowing who did.
        elif not (pronoun == "they" and names(claim)):
            missing = missing or pronoun
    return Resolved(claim, missing)


def leans_back(sentence: str) -> bool:
    """Whether a sentence opens with a pronoun that stands for something said before."""
    match = _SUBJECT.match(sentence)
    return bool(match and _points_outside(sentence, match))


def _points_outside(claim: str, match: re.Match[str]) -> bool:
    if match.re is _SUBJECT:
        return not _EMPTY_IT.match(claim, match.start("word"))
    before = claim[: match.start()].lower().split()
    return (
        len(before) <= _SHORT_CLAUSE + 2
        and not CONJUNCTIONS.intersection(before[1:])
        and (not any(word[-1] in ",.;:" for word in before))
    )


def _uncontracted(rest: str) -> str:
    short, _, tail = rest.partition(" ")
    perfect = tail.startswith(("been ", "got ")) or bool(re.match(r"\w+ed (?:an?|the) ", tail))
    long = {"'s": " has" if perfect else " is", "'re": " are", "'ve": " have", "'ll": " will"}
    return f"{long.get(short, short)} {tail}" if short in long else rest


def _antecedent(
    pronoun: str, earlier: Sequence[str], claim: str, lexicon: Lexicon, models: Models
) -> str | None:
    """The nearest sentence's subject, or else its object, if it is the right kind of thing."""
    for sentence in reversed(earlier[-_LOOK_BACK:]):
        phrases = [p for p in _phrases(sentence, lexicon) if p.lower() not in claim.lower()]
        if pronoun in ("it", "them") and not _SUBJECT.match(claim):
            phrases.reverse()
        for phrase in phrases:
            head = re.split(r" (?:of|in|for|from|at) ", phrase)[0]
            plural = head.endswith(("people", "police")) or (
                head.endswith("s") and not head.endswith("ss") and head.split()[-1].islower()
            )
            person = not plural and _is_person(head, models)
            if pronoun in _PERSONAL:
                fits = person
            else:
                fits = not person and (pronoun.startswith("the") or not plural)
            if fits:
                return phrase
    return None


def _is_person(phrase: str, models: Models) -> bool:
    vectors = models.embed([phrase, *_PEOPLE, *_THINGS])
    likeness = (vectors[1:] @ vectors[0]).tolist()
    people, things = sorted(likeness[: len(_PEOPLE)]), sorted(likeness[len(_PEOPLE) :])
    return bool(sum(people[-2:]) > sum(things[-2:]))


def _phrases(sentence: str, lexicon: Lexicon) -> list[str]:
    """The subject and the object of a plain sentence; a bare phrase is its own subject."""
    words = re.sub(r"^(?:In|On|At|Last|After) [^,]{1,30}, ", "", sentence).rstrip(".!?").split()
    words = words[: 4 * _LONGEST_PHRASE]
    verb = next((i for i in range(1, len(words)) if _is_verb(words, i, lexicon)), len(words))
    start = verb
    while start < len(words) and (_is_verb(words, start, lexicon) or words[start] in ("not", "to")):
        start += 1
    if start < len(words) and words[start] in PREPOSITIONS:
        start += 1
    stops = (PREPOSITIONS | CONJUNCTIONS | _TIMES | AUXILIARIES) - {"of"}
    end = next((i for i in range(start, len(words)) if words[i] in stops), len(words))
    linking = verb + 1 == start and words[verb] in ("is", "are", "was", "were")
    found = [_phrase(words[:verb]), "" if linking else _phrase(words[start:end])]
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
    only_past = bool(forms & {"VBD", "VBN"}) and "VB" not in forms
    return word in AUXILIARIES or only_past or lexicon.verb_share(word) > 0.4


def _phrase(words: list[str]) -> str:
    words = " ".join(words).partition(",")[0].split()
    while (
        words
        and words[-1].islower()
        and classes(words[-1]) == {"ADV"} | ({"ADJ"} & classes(words[-1]))
    ):
        words.pop()
    if not 0 < len(words) <= _LONGEST_PHRASE or '"' in "".join(words):
        return ""
    first = words[0].lower()
    vague = SUBJECT_PRONOUNS | _PERSONAL | _POSSESSIVE | word_set("this that them me us what how")
    if first.partition("'")[0] in vague or first in PREPOSITIONS | CONJUNCTIONS:
        return ""
    if first in DETERMINERS:
        return " ".join(["the" if first in ("a", "an") else first, *words[1:]])
    nouns = [w for w in words if "NOUN" in classes(w.lower()) or not in_dictionary(w.lower())]
    return " ".join(words) if nouns else ""
