"""A yes-or-no question as the statement that it asks about."""

import re

from lemminflect import getInflection

from pipeline.claims.lexicon import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    HAVE,
    LEADS_ON,
    MODALS,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    Lexicon,
    classes,
    verb_forms,
    word_set,
)

_OPEN = re.compile(r"(?:[Ww]ho|[Ww]hat|[Ww]hen|[Ww]here|[Ww]hich|[Ww]hose|[Ww]hy|[Hh]ow)\b")
_SURPRISE = word_set("really actually seriously truly")
_ADVERBS = word_set("not never ever still just already now also only always once all even")
_ADJECTIVE_ENDINGS = ("ible", "able", "ous", "ful", "less", "ic", "ive")
_AFTER_COMMAND = word_set("not your this it")
_NEGATIVE_STEMS = {"ca": "can", "wo": "will"}
_LONGEST_SUBJECT = 16


def as_statement(sentence: str, lexicon: Lexicon) -> str | None:
    """None where the sentence does not have a question's word order."""
    first, *words = re.sub(r"^[Ww]hy |\?(?=['\"]$)", "", sentence).rstrip("?.! ").split() or [""]
    auxiliary = re.sub(r"n'?t$", "", first.lower())
    negative = auxiliary != first.lower()
    auxiliary = _NEGATIVE_STEMS.get(auxiliary, auxiliary)
    words = [word for word in words if word.lower() not in _SURPRISE]
    if words[-2:] == ["or", "not"]:
        words = words[:-2]
    if words[:2] == ["there", "any"]:
        words[1] = "some"
    if auxiliary not in AUXILIARIES or len(words) < 2:
        return None
    # With no question mark these open other things: "Will Smith ...", "Don't go", "Had I known".
    if not sentence.endswith("?") and (
        negative
        or auxiliary in MODALS | {"had"}
        or (auxiliary == "do" and words[0] in _AFTER_COMMAND)
    ):
        return None
    fit = _predicate_fit if auxiliary in BE else _verb_fit
    fits = {
        index: score - 0.04 * index
        for index in range(1, min(len(words), _LONGEST_SUBJECT))
        if _may_end_subject(words, index) and (score := fit(auxiliary, words, index, lexicon))
    }
    if not fits:
        return None
    verb = max(fits, key=fits.__getitem__)
    if auxiliary in BE and words[0].lower() in SUBJECT_PRONOUNS:
        verb = 1
    end = verb
    while end > 1 and _is_adverb(words[end - 1]):
        end -= 1
    # "Didn't he sign it?" suggests that he did, but "Why didn't he?" that he did not.
    denial = ["not"] if negative and _OPEN.match(sentence) else []
    adverbs = [*denial, *(word for word in words[end:verb] if word != "ever")]
    rest = words[verb + 1 :]
    if auxiliary in DO and "not" not in adverbs:
        predicate = [*adverbs, _inflected(words[verb], auxiliary)]
        for index, word in enumerate(rest[1:-1], 1):
            joined = rest[index - 1] == "and" and "to" not in rest[:index]
            if joined and "VB" in verb_forms(word) and lexicon.verb_share(word) > 0.4:
                rest[index] = _inflected(word, auxiliary)
    else:
        predicate = [auxiliary, *adverbs, words[verb]]
    return " ".join([*words[:end], *predicate, *rest]) + "."


def _inflected(verb: str, auxiliary: str) -> str:
    if auxiliary == "do":
        return verb
    return str(
        next(iter(getInflection(verb.lower(), "VBD" if auxiliary == "did" else "VBZ")), verb)
    )


def _is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and classes(word) == {"ADV"})


def _may_end_subject(words: list[str], index: int) -> bool:
    last = words[index - 1].lower()
    return (last not in LEADS_ON or (index, last) == (1, "that")) and not last.endswith("'s")


def _verb_fit(auxiliary: str, words: list[str], index: int, lexicon: Lexicon) -> float:
    """How well the word serves as the main verb after "did", "can" or "has"; 0 if it cannot."""
    before, word, after = [*words, ""][index - 1 : index + 2]
    form = "VBN" if auxiliary in HAVE else "VB"
    if form not in verb_forms(word.lower()) and word not in ("be", "been"):
        return 0.0
    if not word.islower() and index > 1 and len(words) > index + 1 and after.istitle():
        return 0.0
    score = 1 + 2 * lexicon.verb_share(word.lower()) - (not word.islower())
    score += 0.6 * (after.lower() in DETERMINERS) - 0.5 * (after == "of")
    score += 0.5 * (not before.islower() or before.endswith("s") or before in SUBJECT_PRONOUNS)
    score -= 2.0 * any(earlier in AUXILIARIES for earlier in words[1:index])
    score += 1.0 * _is_adverb(before) - 0.8 * (classes(before) == {"ADJ"})
    score -= 1.0 * (f"{before.lower()} {word}" in lexicon.compounds)
    # A verb that a plainer verb follows at once is the subject's last noun: "the ban apply".
    if form in verb_forms(after) and after not in LEADS_ON:
        score -= 1.2 * max(lexicon.verb_share(after) - 0.3, 0)
    return max(score, 0.05)


def _predicate_fit(auxiliary: str, words: list[str], index: int, lexicon: Lexicon) -> float:
    """How well the word opens what follows "is" in a statement."""
    before, word, after = [*words, ""][index - 1 : index + 2]
    closes = not after or after in PREPOSITIONS or after in ("and", "because", "now", "today")
    if _is_adverb(word) or word.lower() in DETERMINERS or word in ("being", "more", "less", "one"):
        return 3.0
    if verb_forms(word) & {"VBN", "VBG"} and "VB" not in verb_forms(word):
        return 2.0 if "NOUN" in classes(word) and (closes or "ADJ" in classes(before)) else 3.0
    adjective = "ADJ" in classes(word) or (word.islower() and word.endswith(_ADJECTIVE_ENDINGS))
    if adjective and word not in PREPOSITIONS:
        return 1.2 if not closes else 2.4 if "NOUN" in classes(word) else 3.0
    if "VBN" in verb_forms(word) and closes:
        return 1.0 + 2 * lexicon.verb_share(word)
    if word.lstrip("$€£")[:1].isdigit():
        return 1.0 if before.istitle() else 1.8
    if word in PREPOSITIONS:
        return 0.0 if word == "of" else 1.5
    return 0.9 if word.endswith("'s") or not after else 0.3
