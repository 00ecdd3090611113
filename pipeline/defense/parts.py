"""A claim as the reader should see it, and the separate assertions that it joins."""

import re

from lemminflect import getAllInflections, getAllLemmas

from pipeline.text.plain import plain

MOST_PARTS = 3
_JOINT = re.compile(r",? (?:and|but)(?: also| then)? |; ")
_SUBORDINATE = re.compile(r"\b(?:that|who|which|if|because|between|said|says)\b|\"", re.I)
_DETERMINERS = frozenset({"the", "a", "an", "its", "his", "her", "their", "of", "to", "for", "in"})
_PRONOUNS = frozenset({"it", "he", "she", "they"})
_AUXILIARIES = frozenset({"will", "would", "can", "could", "did", "does", "has", "have", "had"})
_BE = frozenset({"is", "are", "was", "were"})
_AUXILIARIES |= _BE
_ADVERBS = frozenset({"never", "now", "still", "just", "already"})


def hypothesis(claim: str) -> str:
    """The claim without the quotation marks and "Says" that fact-checkers put around it."""
    text = " ".join(plain(claim).split()).removeprefix("Says that ").removeprefix("Says ")
    if text.count('"') == 2 and text.startswith('"') and text.rstrip(".").endswith('"'):
        text = text.replace('"', "")
    text = text[:1].upper() + text[1:]
    return text if text.rstrip("\"')").endswith((".", "!", "?")) else text + "."


def parts(claim: str) -> list[str]:
    """ "A did X and did Y." gives "A did X." and "A did Y."; a single assertion gives nothing."""
    text = claim.rstrip(".!")
    found: list[list[str]] = []
    start = 0
    for joint in _JOINT.finditer(text):
        left, right = text[start : joint.start()].split(), text[joint.end() :].split()
        if _SUBORDINATE.search(text[: joint.end()]):
            break
        if len(left) > 1 and len(right) > 1 and _opens_clause(right):
            if not found and not _is_clause(left, surely=right[0][0].isupper()):
                continue
            found.append(left)
            start = joint.end()
    if not found or len(found) >= MOST_PARTS:
        return []
    found.append(text[start:].split())
    verb = _verb_at(found[0])
    subject, whole = found[0][:verb], [found[0]]
    for clause in found[1:]:
        # "He" may be anyone, and "was held and charged" is not "charged": read those with the rest.
        passive = found[0][verb] in _BE and clause[0].endswith("ed")
        if passive or clause[0].lower() in _PRONOUNS:
            whole.append(text.split())
        else:
            whole.append(subject + clause if _is_verb(clause[0], surely=False) else clause)
    return [hypothesis(" ".join(clause).rstrip(",")) for clause in whole]


def _is_clause(words: list[str], surely: bool) -> bool:
    verb = _verb_at(words)
    return 0 < verb < len(words) - 1 and _is_verb(words[verb], surely)


def _opens_clause(words: list[str]) -> bool:
    if words[0] in _ADVERBS:
        return _is_verb(words[1], surely=False)
    takes_object = (
        words[1] in _DETERMINERS - {"of", "to", "for", "in"} or words[1][0] in "$0123456789"
    )
    if _is_verb(words[0], surely=not takes_object):
        return True
    opens_subject = words[0].lower() in _DETERMINERS | _PRONOUNS or words[0][0].isupper()
    return opens_subject and any(_is_verb(word, surely=True) for word in words[1:5])


def _verb_at(words: list[str]) -> int:
    """Where the subject ends; 0 where no verb follows one."""
    for surely in (True, False):
        for index in range(1, len(words)):
            if words[index - 1].lower() not in _DETERMINERS and _is_verb(words[index], surely):
                return index - (words[index - 1] in _ADVERBS)
    return 0


def _is_verb(word: str, surely: bool) -> bool:
    """Whether a word can be a finite verb. `surely` rules out "fares", which is also a noun."""
    if word.removesuffix("n't") in _AUXILIARIES or word in _ADVERBS:
        return True
    lemmas = getAllLemmas(word) if word.islower() else {}
    for lemma in lemmas.get("VERB", ()):
        forms = getAllInflections(lemma, "VERB")
        if word in forms.get("VBD", ()):
            return True
        if word in forms.get("VBZ", ()) and not (surely and "NOUN" in lemmas):
            return True
    return False
