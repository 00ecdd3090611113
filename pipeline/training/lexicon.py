"""Counts, in search snippets, how words are capitalised and how often each is a verb."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from pipeline.claims.lexicon import (
    DETERMINERS,
    MODALS,
    Lexicon,
    classes,
    in_dictionary,
    verb_forms,
    word_set,
)

_RUN = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+")
_BEFORE_VERB = MODALS | word_set("to not they we you he she it who has have had")
_BEFORE_NOUN = DETERMINERS | word_set("of in on for with")
_FEWEST = 4
_CLEAR_MAJORITY = 0.85


def count(texts: Iterable[str]) -> Lexicon:
    written: Counter[str] = Counter()
    as_verb: Counter[str] = Counter()
    as_noun: Counter[str] = Counter()
    compounds: Counter[str] = Counter()
    for text in texts:
        for run in _RUN.findall(text):
            first, *words = run.split()
            # A first word's capital, and a headline's, say nothing about the word.
            if sum(word.islower() for word in words) < 0.4 * len(words):
                continue
            written.update([*words, *map(" ".join, pairwise(words))])
            for before, word, after in zip([first, *words], words, [*words[1:], ""], strict=False):
                if before in _BEFORE_VERB:
                    as_verb[word] += 1
                elif before.lower() in _BEFORE_NOUN:
                    as_noun[word] += 1
                    if before.lower() in ("a", "an", "the") and after.islower():
                        compounds[f"{word.lower()} {after}"] += 1
    shares = {
        word: (as_verb[word] + 0.35) / (total + 1)
        for word, total in sorted((as_verb + as_noun).items())
        if total >= 2 and word.islower() and "VERB" in classes(word)
    }
    return Lexicon(
        _spellings(written),
        shares,
        frozenset(
            pair
            for pair, total in compounds.items()
            if total >= 3
            and "VB" in verb_forms(last := pair.split()[1])
            and "NOUN" in classes(last)
        ),
    )


def _spellings(written: Counter[str]) -> dict[str, str]:
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling, total in written.items():
        variants[spelling.lower()][spelling] = total
    usual = {
        key: spelling
        for key, seen in variants.items()
        for spelling, total in seen.most_common(1)
        if total >= _FEWEST
        and (total >= _CLEAR_MAJORITY * seen.total() or (" " not in key and not in_dictionary(key)))
    }

    return {
        key: spelling
        for key, spelling in usual.items()
        if (
            spelling != " ".join(usual.get(word, word) for word in key.split())
            if " " in key
            else spelling != key or not in_dictionary(key)
        )
    }
