"""Who "he" and what "it" is, from the sentences that came before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.claims.capitals import capitalised
from pipeline.claims.lexicon import CONJUNCTIONS, Lexicon, is_plural, word_set
from pipeline.claims.phrases import main_phrases, names_in
from pipeline.models import Models
from pipeline.text.words import names

_SUBJECT = re.compile(
    r"^(?:(?:But|And|Then|Now|Also|Yet|So|Yesterday|Today|"
    r"(?:In|On|Last) \w+|(?:During|After|Since|In) (?:his|her) \w+),? )?"
    r"(?P<word>[Hh]e|[Ss]he|[Tt]hey|[Ii]t|[Hh]is|[Hh]er|[Tt]heir|[Ii]ts|"
    r"(?:This|That)(?= (?:causes|cures|costs?|will|has|(?:was|is) \w+ed)\b))(?=[ '])"
)
_OBJECT = re.compile(
    r"(?<= )(?P<word>it|him|them)(?=[.!]?$| (?:on|in|at|last|yesterday|today|into|for|after)\b)"
)
_EMPTY_IT = re.compile(
    r"[Ii]t(?:'s|'ll| \w+n't| is| was| has been| will(?: be)?| would(?: be)?| must be| can)?"
    r"(?: \w+ly| not| never| now| only)? "
    r"(?:rain|snow|hail|takes?|took|turn(?:s|ed) out|seems|appears|"
    r"(?:been )?(?:\S+ ){1,5}?(?:that|who|since|degrees)\b|costs? (?:\S+ ){1,9}?to\b|"
    r"(?:an? )?(?:\w+ ){0,2}?(?:(?!ed )\w)+(?<!ed)(?<!going)(?<!trying) "
    r"(?:(?:for|in) (?:\S+ ){1,4}?)?to\b)"
)
_SHORT_CLAUSE = 7
_LOOK_BACK = 3
_PEOPLE = (
    "man", "woman", "governor", "spokesperson", "doctor", "president", "actor", "manager",
    "lawyer", "councillor", "footballer", "my friend", "John Smith", "Maria Garcia", "Wei Chen",
    "Mohammed Khan", "Senator Johnson", "Obama", "Merkel", "Ivanov",
)  # fmt: skip
_THINGS = (
    "law", "company", "city council", "building", "town", "country", "product", "disease",
    "government", "agency", "report", "plan", "food", "road", "money", "event", "medicine", "app",
    "parliament", "river", "Microsoft", "Springfield", "Germany", "Texas",
)  # fmt: skip
_PERSONAL = word_set("he she his her him")
_POSSESSIVE = word_set("his her their its")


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
        if phrase := _antecedent(pronoun, earlier, used or claim, models):
            phrase += "'s" * (pronoun in _POSSESSIVE)
            rest = claim[match.end() :]
            if pronoun not in _POSSESSIVE:
                rest = _uncontracted(rest)
            claim = used = claim[: match.start("word")] + phrase + rest
        # "They found lead in Elmtown's water" can be checked without knowing who did.
        elif not (pronoun == "they" and names(claim)):
            missing = missing or pronoun
    return Resolved(capitalised(claim), missing)


def leans_back(sentence: str) -> bool:
    """Whether a sentence opens with a pronoun that stands for something said before."""
    match = _SUBJECT.match(sentence)
    return bool(match and _points_outside(sentence, match))


def _points_outside(claim: str, match: re.Match[str]) -> bool:
    if match.re is _SUBJECT:
        return not _EMPTY_IT.match(claim, match.start("word"))
    before = claim[: match.start()].lower().split()
    return (
        len(before) <= _SHORT_CLAUSE
        and not CONJUNCTIONS.intersection(before[1:])
        and (not any(word[-1] in ",.;:" for word in before))
    )


def _uncontracted(rest: str) -> str:
    short, _, tail = rest.partition(" ")
    perfect = tail.startswith(("been ", "got ")) or bool(re.match(r"\w+ed (?:an?|the) ", tail))
    long = {"'s": " has" if perfect else " is", "'re": " are", "'ve": " have", "'ll": " will"}
    return f"{long.get(short, short)} {tail}" if short in long else rest


def _antecedent(pronoun: str, earlier: Sequence[str], claim: str, models: Models) -> str | None:
    """The nearest sentence's one person, or its subject or object of the right kind."""
    for sentence in reversed(earlier[-_LOOK_BACK:]):
        phrases = main_phrases(sentence, models)
        if pronoun in ("it", "them") and not _SUBJECT.match(claim):
            phrases.reverse()
        if pronoun in _PERSONAL:
            phrases += [name for name in names_in(sentence) if name not in " ".join(phrases)]
        fitting = [
            phrase
            for phrase in phrases
            if phrase.lower() not in claim.lower() and _fits(pronoun, phrase, models)
        ]
        if fitting:
            # Pinning a claim on the wrong person is worse than asking.
            return None if pronoun in _PERSONAL and len(fitting) > 1 else fitting[0]
    return None


def _fits(pronoun: str, phrase: str, models: Models) -> bool:
    head = re.split(r" (?:of|in|for|from|at) ", phrase)[0]
    noun = head.rpartition(" ")[2]
    full_name = " " in head and head.istitle()
    plural = not full_name and (noun in ("people", "police") or is_plural(noun))
    person = not plural and not noun.isdigit() and _is_person(head, models)
    if pronoun in _PERSONAL:
        return person
    return not person and (pronoun.startswith("the") or not plural)


def _is_person(phrase: str, models: Models) -> bool:
    """Whether the phrase's embedding lies nearer to the examples of people than of things."""
    vectors = models.embed([re.sub(r"^(?:the |.*'s )", "", phrase), *_PEOPLE, *_THINGS])
    vectors -= vectors[1:].mean(axis=0)
    likeness = vectors[1:] @ vectors[0] / np.linalg.norm(vectors[1:], axis=1)
    return bool(likeness[: len(_PEOPLE)].mean() > likeness[len(_PEOPLE) :].mean())
