"""Ordinary capitals for a sentence that is shouted or typed without any.

The NLI model and the search for names both read capitals, so they change verdicts.
"""

import re

from pipeline.claims.lexicon import LEADS_ON, WORD, Lexicon, in_dictionary, word_set

_STRESSED = word_set("not no never all any only did does is are was has can")
_IN_HANDLE = re.compile(r"@[\w.]*$")
_SHOUTED_RUN = 3
_ACRONYM_LETTERS, _NAME_LETTERS = 4, 10


def recased(sentence: str, lexicon: Lexicon) -> str:
    """A sentence that already has ordinary capitals is returned as it is."""
    found = [match for match in WORD.finditer(sentence) if match[0].isalpha() or "'" in match[0]]
    words = [match[0] for match in found]
    stems = [word.lower().removesuffix("'s") for word in words]
    pieces, end = [], 0
    for index in _unreliable(words, sentence):
        stem, match = stems[index], found[index]
        if _IN_HANDLE.search(sentence, max(match.start() - 40, 0), match.start()):
            continue
        usual = _usual(stems, index, lexicon)
        if usual is None:
            usual = _guessed(stem)
        if stem.partition("'")[0] == "i":
            usual = stem.capitalize()
        if stem == "us" and (index == 0 or stems[index - 1] == "the"):
            usual = "US"
        if match[0] == "u" and sentence[match.end() : match.end() + 1] in ("", " "):
            usual = "you"
        if len(stem) == 1 and sentence[match.end() : match.end() + 1] == ".":
            usual = words[index]
        pieces += [sentence[end : match.start()], usual, words[index].lower()[len(stem) :]]
        end = match.end()
    return "".join([*pieces, sentence[end:]])


def capitalised(sentence: str) -> str:
    """With a capital first letter, unless the first word is like "iPhone"."""
    first = sentence.partition(" ")[0]
    return sentence[:1].upper() + sentence[1:] if first.islower() else sentence


def _guessed(word: str) -> str:
    """A word in no dictionary is an acronym or a name, or if it is very long a technical term."""
    if in_dictionary(word) or len(word) > _NAME_LETTERS:
        return word
    acronym = len(word) <= _ACRONYM_LETTERS and not re.search("[aeiouy]", word)
    return word.upper() if acronym else word.capitalize()


def _usual(stems: list[str], index: int, lexicon: Lexicon) -> str | None:
    in_pairs = [
        spelling.split()[index - start]
        for start in range(max(index - 1, 0), min(index + 1, len(stems) - 1))
        if (spelling := lexicon.spellings.get(" ".join(stems[start : start + 2])))
    ]
    # Where two pairs disagree, capitals sort first and win.
    return min(in_pairs, default=lexicon.spellings.get(stems[index]))


def _unreliable(words: list[str], sentence: str) -> list[int]:
    """The positions of the words whose capitals are the typist's and not the language's."""
    loud = [word.removesuffix("'s").isupper() for word in words]
    common = [in_dictionary(word.lower()) for word in words]
    headline = len(words) > 5 and all(w[0].isupper() or w in LEADS_ON or len(w) < 4 for w in words)
    if sum(loud) > 0.7 * len(words) or (headline and "?" in sentence[-2:]):
        return list(range(len(words)))
    if words and words[0].islower() and not any(w.istitle() for w in words if len(w) > 1):
        return [i for i, word in enumerate(words) if word.islower() or (loud[i] and common[i])]

    def stressed(index: int) -> bool:
        if words[index].endswith("'S"):
            return True
        starts = range(max(index - _SHOUTED_RUN + 1, 0), index + 1)
        if any(sum(loud[s : s + _SHOUTED_RUN]) == _SHOUTED_RUN for s in starts):
            return common[index] or len(words[index]) > _ACRONYM_LETTERS
        # A capital next means a name such as "the CARES Act".
        named = any(word.istitle() for word in words[index + 1 : index + 2])
        # A short word is shouted too, and no acronym, beside a long one: "WIND TURBINES".
        near = range(max(index - 1, 0), min(index + 2, len(words)))
        long = any(loud[i] and common[i] and len(words[i]) > _ACRONYM_LETTERS for i in near)
        plain = common[index] and len(words[index]) >= _ACRONYM_LETTERS
        return words[index].lower() in _STRESSED or (plain and long and not named)

    return [index for index in range(len(words)) if loud[index] and stressed(index)]
