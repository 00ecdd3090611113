"""What is known about English words without a tagger, which not every installation has."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from lemminflect import getAllInflections, getAllLemmas
from safetensors.numpy import load_file, save_file
from spacy.lang.en.stop_words import STOP_WORDS

FILE = "lexicon.safetensors"
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = word_set("am is are was were")
HAVE = word_set("has have had")
DO = word_set("do does did")
MODALS = word_set("can could will would shall should may might must")
AUXILIARIES = BE | HAVE | DO | MODALS
DETERMINERS = word_set("a an the my your his her its our their every each any some no")
PREPOSITIONS = word_set(
    "of in on at to for from by with about against between into over under after before since "
    "during without than as per near behind across among through"
)
CONJUNCTIONS = word_set("and or but because if that who which while when whether")
LEADS_ON = DETERMINERS | PREPOSITIONS | CONJUNCTIONS
"""Words that a phrase does not end with."""
SUBJECT_PRONOUNS = word_set("i you he she it we they there")


@lru_cache(maxsize=16384)
def classes(word: str) -> frozenset[str]:
    """Which of NOUN, VERB, ADJ, ADV and AUX the dictionary allows for a lower-case word."""
    return frozenset(getAllLemmas(word))


@lru_cache(maxsize=16384)
def verb_forms(word: str) -> frozenset[str]:
    """The Penn tags (VB, VBD, VBG, VBN, VBZ) that a lower-case word can bear."""
    tags: set[str] = set()
    for lemma in getAllLemmas(word).get("VERB", ()):
        forms = getAllInflections(lemma, "VERB")
        forms.setdefault("VBN", forms.get("VBD", ()))
        tags.update(tag for tag, spellings in forms.items() if word in spellings)
    return frozenset(tags)


def is_plural(noun: str) -> bool:
    return noun not in getAllLemmas(noun).get("NOUN", (noun,))


def in_dictionary(word: str) -> bool:
    stem = word.partition("'")[0]
    return stem in STOP_WORDS or bool(classes(stem)) or word.endswith("n't")


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Habits of words, counted in news text by `pipeline.training.lexicon`."""

    spellings: Mapping[str, str]
    """The usual form of a word or pair that the dictionary lacks or would leave in lower case."""
    verb_shares: Mapping[str, float]
    """How often a word that can be a verb or a noun is the verb."""
    compounds: frozenset[str]
    """Pairs such as "tax cut", whose second word is not a verb."""

    def verb_share(self, word: str) -> float:
        if "VERB" not in classes(word):
            return 0.0
        return self.verb_shares.get(word, 1.0 if len(classes(word)) == 1 else 0.35)

    def save(self, folder: Path) -> None:
        lists = {
            "spellings": sorted(self.spellings.values()),
            "verbs": list(self.verb_shares),
            "compounds": sorted(self.compounds),
        }
        tensors = {k: np.frombuffer("\n".join(v).encode(), np.uint8) for k, v in lists.items()}
        shares = np.array(list(self.verb_shares.values()), np.float16)
        save_file({**tensors, "verb_shares": shares}, folder / FILE)


@lru_cache(maxsize=2)
def load_lexicon(folder: Path) -> Lexicon:
    tensors = load_file(folder / FILE)
    spellings, verbs, compounds = (
        tensors[name].tobytes().decode().splitlines()
        for name in ("spellings", "verbs", "compounds")
    )
    return Lexicon(
        {spelling.lower(): spelling for spelling in spellings},
        dict(zip(verbs, tensors["verb_shares"].tolist(), strict=True)),
        frozenset(compounds),
    )
