"""A yes-or-no question as the statement that it asks about, where that can be verified."""

import re

import numpy as np
from lemminflect import getInflection
from scipy.special import softmax

from pipeline.claims.lexicon import AUXILIARIES, BE, DETERMINERS, DO, MODALS, verb_forms, word_set
from pipeline.claims.phrases import MOST_WORDS, is_sound, subject_of
from pipeline.models import Models, Role
from pipeline.models.memo import Floats
from pipeline.text.negation import spelled_out

_OPEN = re.compile(r"(?:[Ww]ho|[Ww]hat|[Ww]hen|[Ww]here|[Ww]hich|[Ww]hose|[Ww]hy|[Hh]ow)\b")
_OPEN_LATER = re.compile(r"[,:] (?:what|where|why|how) (?:is|are|was|do|does|did|many|much)\b")
_CHOICE = re.compile(r" or (?!(?:not|so|more|less|fewer|over|under|older|younger)\b)")
_SURPRISE = word_set("really actually seriously truly")
_AFTER_COMMAND = word_set("not your this it a an")
_ONLY_ASKED = word_set("any anyone anybody anything anywhere ever yet")
"""Words that mean something else in a statement."""
_TRIES = 2
_LIKELY = 0.2


def is_open_question(sentence: str) -> bool:
    """Whether it asks who, what or how, and so states nothing to check."""
    second = [*sentence.lower().split(), "", ""][1]
    if sentence.endswith("?"):
        return bool(_OPEN.match(sentence) or _OPEN_LATER.search(sentence))
    return bool(_OPEN.match(sentence)) and second in AUXILIARIES


def is_inverted(sentence: str, models: Models) -> bool:
    """Whether it has a question's word order: "Will prices rise", but not "Will Smith won"."""
    auxiliary, negative, words = _parts(sentence)
    if auxiliary not in AUXILIARIES or len(words) < 2:
        return False
    if sentence.endswith("?") and auxiliary not in ("will", "may"):
        return True
    # With no question mark these open other things: "Don't go", "Do your worst", "Had I known".
    command = auxiliary in ("do", "have") and (negative or words[0] in _AFTER_COMMAND)
    if command or auxiliary == "had" or (auxiliary in MODALS and sentence.endswith((".", "!"))):
        return False
    first, second = models.clause([auxiliary, *words[:MOST_WORDS]]).roles[:2, Role.SUBJECT]
    return bool(first < 0.5 < second)


def offers_a_choice(question: str) -> bool:
    """Whether "true" would not answer it: "Is it rising or falling?"."""
    return bool(_CHOICE.search(question))


def is_negative(question: str) -> bool:
    return _parts(question)[1]


def restated(question: str, models: Models) -> str | None:
    """The statement, in the same words, if it is well formed and still has the same subject."""
    auxiliary, negative, words = _parts(question)
    if len(words) > MOST_WORDS:
        return None
    roles = models.clause([auxiliary, *words]).roles[1:]
    for size in _subject_sizes(roles[:, Role.SUBJECT]):
        said = _turned(auxiliary, words, size, roles[:, Role.VERB])
        text = " ".join(said or ())
        if not said or _ONLY_ASKED.intersection(said) or not is_sound(text, models):
            continue
        if subject_of(text, models) != said[:size]:
            continue
        # "Didn't he sign it?" suggests that he did, but "Why didn't he?" that he did not.
        if negative and _OPEN.match(question):
            said = [*words[:size], auxiliary, "not", *words[size:]]
        return " ".join(said) + "."
    return None


def _parts(question: str) -> tuple[str, bool, list[str]]:
    """The word that opens it, whether that is negated, and the other words."""
    first, *rest = re.sub(r"^[Ww]hy |\?(?=['\"]$)", "", question).rstrip("?.! ").split() or [""]
    auxiliary, negative, _ = spelled_out(first.lower()).partition(" not")
    words = [word for word in rest if word.lower() not in _SURPRISE]
    return auxiliary, bool(negative), words[:-2] if words[-2:] == ["or", "not"] else words


def _subject_sizes(subject: Floats) -> list[int]:
    """The likeliest numbers of words in the subject, which leaves at least one for the rest."""
    odds = np.log(subject + 1e-6) - np.log(1 - subject + 1e-6)
    chances = softmax(np.cumsum([0, *odds]))
    best = np.argsort(-chances)[:_TRIES].tolist()
    return [size for size in best if 0 < size < len(subject) and chances[size] >= _LIKELY]


def _may_run_on(subject: list[str], following: str) -> bool:
    """Where the tagger errs: "Is the clip showing troops leaving old?" has three readings."""
    inside = any(word == "about" or "VBG" in verb_forms(word) for word in subject[1:])
    after = subject[0].lower() in DETERMINERS and "VBG" in verb_forms(following)
    return inside or after or following in {*AUXILIARIES, "than", "of", "and"}


def _turned(auxiliary: str, words: list[str], size: int, verb: Floats) -> list[str] | None:
    subject, rest = words[:size], words[size:]
    if rest[0] == "ever":
        return _turned(auxiliary, [*subject, *rest[1:]], size, np.delete(verb, size))
    if auxiliary in BE and _may_run_on(subject, rest[0]):
        return None
    subject = ["some" if word == "any" else word for word in subject]
    if subject == ["there"] and rest[0] == "any":
        rest[0] = "some"
    if auxiliary not in DO or rest[0] == "not":
        return [*subject, auxiliary, *rest]
    verbs = [i for i, word in enumerate(rest) if verb[size + i] > 0.5 and "VB" in verb_forms(word)]
    if not verbs or verbs[0] > 1:
        return None
    for index in verbs if auxiliary != "do" else ():
        rest[index] = getInflection(rest[index], "VBD" if auxiliary == "did" else "VBZ")[0]
    return [*subject, *rest]
