"""Ex-Entity's first step: from the names in a claim to official accounts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.exfake.attribution import speech
from pipeline.exfake.shipped import shipped_accounts
from pipeline.exfake.statements import LONGEST, gist, search_words, words
from pipeline.models import Models
from pipeline.sources.search import keywords
from pipeline.text.terms import lemma_of
from pipeline.types import Account

__all__ = ["Entities", "entities", "post_search", "shipped_accounts"]

_LABELS = {"PERSON", "ORG", "GPE"}
_TOKEN = re.compile(r"@?\w+")
_TITLES = {"mr", "mrs", "ms", "dr", "sen", "rep", "gov", "pres", "vp", "us", "s"}
_NAME_PAIR = re.compile(r"\b(?=([A-Z]\w+) ([A-Z]\w+))")
_LONGEST_NAME = 9
_MOST = 5

_Key = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Entities:
    accounts: tuple[Account, ...] = ()
    unlinked: tuple[str, ...] = ()
    """People, organisations and places that the directory lacks, for Wikidata to look up."""


def entities(text: str, directory: Sequence[Account], models: Models) -> Entities:
    """Link names to accounts. A name that fits two entities links to neither.

    Without spaCy's statistical model the directory still matches, and nothing is `unlinked`.
    """
    text = text[: LONGEST * 2]
    accounts: list[Account] = []
    taken: set[int] = set()
    for span, owners in _mentions(text, _by_name(tuple(directory))):
        taken.update(span)
        ids = {account.wikidata for account in owners} - {None}
        if len(ids) == 1 == len(owners) or (
            len(ids) < 2 and len({_key(a.name) for a in owners}) < 2
        ):
            accounts += owners
    unlinked = [
        re.sub(r"^the |['’]s$", "", entity.text, flags=re.IGNORECASE)
        for entity in (models.tagger(text).ents if models.tagger else ())
        if entity.label_ in _LABELS
        and taken.isdisjoint(range(entity.start_char, entity.end_char))
        # A surname alone fits too many people to look up.
        and (entity.label_ != "PERSON" or " " in entity.text)
    ]
    distinct = {(a.platform, a.handle.lower()): a for a in accounts}
    return Entities(tuple(distinct.values()), tuple(dict.fromkeys(unlinked))[:_MOST])


def post_search(claim: str, accounts: Sequence[Account]) -> tuple[list[str], list[Account]]:
    """The words to look for, and where. For "X said…", what was said, in X's own accounts."""
    said, text = speech(claim), gist(claim)
    if said and (own := [account for account in accounts if said.is_to(account.name)]):
        text, accounts = said.what, own
    # Posts often name people by a handle, which is their name run together.
    handles = ["".join(pair) for pair in _NAME_PAIR.findall(text)]
    return search_words(" ".join([*keywords(text), *handles])), list(accounts)


@lru_cache(maxsize=2)
def _by_name(directory: tuple[Account, ...]) -> dict[_Key, list[Account]]:
    index: dict[_Key, list[Account]] = defaultdict(list)
    for account in directory:
        for name in {account.name, *account.aliases, f"@{account.handle}"}:
            if account not in index[_key(name)]:
                index[_key(name)].append(account)
    return dict(index)


def _key(name: str) -> _Key:
    return tuple("@" * t.startswith("@") + "".join(words(t)) for t in _TOKEN.findall(name))


def _mentions(text: str, index: dict[_Key, list[Account]]) -> Iterator[tuple[range, list[Account]]]:
    """The longest directory name at each place."""
    tokens, keys = list(_TOKEN.finditer(text)), _key(text)
    start = 0
    while start < len(tokens):
        ends = range(min(start + _LONGEST_NAME, len(tokens)), start, -1)
        end = next((end for end in ends if keys[start:end] in index), None)
        whole = end and (end - start > 1 or _is_whole_name(text, tokens[start]))
        if end and whole and keys[end : end + 1] != ("jr",):
            yield range(tokens[start].start(), tokens[end - 1].end()), index[keys[start:end]]
        start = end or start + 1


def _is_whole_name(text: str, token: re.Match[str]) -> bool:
    """False for "who" as a pronoun, "trump" as a verb, and the "Trump" of "Melania Trump"."""
    word = token[0]
    if word.lower() in STOP_WORDS:
        return word.isupper() and not text.isupper()
    if word.islower() and lemma_of(word)[1] and not text[1:].islower():
        return False
    before = re.search(r"(?<![^\W\d])([^\W\d]+) $", text[: token.start()])
    if not before or word.isupper() or word.startswith("@"):
        return True
    first = before[1].lower()
    return lemma_of(first)[1] or first in _TITLES or not (before[1].istitle() or word.islower())
