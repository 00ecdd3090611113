"""How two wordings differ, found without a model: words, figures, names and negation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from pipeline.claims.framing import without_opener
from pipeline.exfake.statements import words
from pipeline.models.memo import Floats
from pipeline.text.terms import NOT, Term, lemma_of, terms

_REBUTTALS = {"false", "untrue", "myth", "lie", "wrong", "debunk", "incorrect", "deny", "baseless"}
_REBUTTALS |= {"fake", "hoax", "nonsense"}
_OPENING_NO = re.compile(r"^\W*no[,.!:]\s+", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DROPPED_IN_CHAT = {"a", "an", "the", "that", "and"}
_ALIGNED = 0.5
_RESPELT = 0.8
_NEGATED_WORDS = 3


@dataclass(frozen=True, slots=True)
class Contrast:
    """A claim beside a statement. Shares weigh each word by its rarity."""

    stated: float
    """The share of the statement that the claim has."""
    titled: float
    """The share of the statement's context, such as its headline, that the claim has."""
    claimed: float
    """The share of the claim that the statement or its context has."""
    shared: float
    """The summed rarity of all shared words."""
    pairs: float
    """The share of the statement's neighbouring words that are neighbours in the claim."""
    in_order: float
    rarest_lost: float
    rarest_added: float
    names_kept: int
    names_lost: int
    names_added: int
    figures_kept: int
    figures_lost: int
    figures_added: int
    replaced: float
    """The rarity of words that stand in for each other in otherwise parallel texts."""
    negated: bool
    """One text negates or rebuts what the other asserts."""
    other_figure: bool
    other_name: bool
    claim_length: int
    statement_length: int


def repeats(claim: str, statement: str) -> bool:
    """Word for word, but for capitals, punctuation, articles, an opening "No," and typing slips.

    Claim finding has taken any opener off the claim, so the statement may lose its own.
    """
    wordings = {
        (claim, statement),
        (claim, without_opener(statement)),
        (_OPENING_NO.sub("", claim), _OPENING_NO.sub("", statement)),
    }
    return any(_same_words(*pair) for pair in wordings)


def _same_words(claim: str, statement: str) -> bool:
    ours, theirs = (
        [word for word in words(text) if word not in _DROPPED_IN_CHAT]
        for text in (claim, statement)
    )
    return 0 < len(ours) == len(theirs) and all(map(_is_typed, ours, theirs))


def _is_typed(typed: str, word: str) -> bool:
    """A slip makes a common word into no word at all, so "Austria" is no slip for "Australia"."""
    if typed == word:
        return True
    alike = typed[0] == word[0] and len(word) >= 6 and abs(len(typed) - len(word)) <= 1
    slip = alike and lemma_of(word)[1] and not lemma_of(typed)[1]
    return slip and bool(get_close_matches(typed, [word], 1, _RESPELT))


def contrast(claim: str, statement: str, context: str, rarity: Floats) -> Contrast:
    """`context` holds words that the claim may use without adding anything, such as a speaker."""
    ours, theirs = (terms(_OPENING_NO.sub("", text)) for text in (claim, statement))
    around = terms(context)
    weight = {t.key: float(rarity[t.bucket]) for t in (*ours, *theirs, *around)}
    claimed, stated, nearby = ({t.key for t in side} - {NOT} for side in (ours, theirs, around))
    known = stated | nearby
    lost = {t for t in theirs if t.key in stated - claimed}
    added = {t for t in ours if t.key in claimed - known}
    kept = {t for t in theirs if t.key in claimed}

    def share(part: set[str], whole: set[str]) -> float:
        return sum(weight[k] for k in sorted(part & whole)) / (
            sum(weight[k] for k in sorted(whole)) or 1
        )

    left, right = ([t for t in side if t.key != NOT] for side in (ours, theirs))
    keys = [t.key for t in left], [t.key for t in right]
    matcher = SequenceMatcher(None, *keys, autojunk=False)
    in_order = sum(block.size for block in matcher.get_matching_blocks()) / (len(right) or 1)
    swaps = [
        ([t for t in left[a:b] if t.key not in stated], [t for t in right[c:d] if t in lost])
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag == "replace" and in_order >= _ALIGNED and max(b - a, d - c) <= 4
    ]
    swaps = [(new, old) for new, old in swaps if new and old]
    neighbours = set(pairwise(keys[1]))
    return Contrast(
        stated=share(claimed, stated),
        titled=share(claimed, nearby or stated),
        claimed=share(known, claimed),
        shared=sum(weight[key] for key in sorted(claimed & known)),
        pairs=len(neighbours & set(pairwise(keys[0]))) / (len(neighbours) or 1),
        in_order=in_order,
        rarest_lost=max((weight[t.key] for t in lost), default=0),
        rarest_added=max((weight[t.key] for t in added), default=0),
        names_kept=sum(t.name for t in kept),
        names_lost=sum(t.name for t in lost),
        names_added=sum(t.name for t in added),
        figures_kept=sum(t.figure for t in kept),
        figures_lost=sum(t.figure for t in lost),
        figures_added=sum(t.figure for t in added),
        replaced=max((min(max(weight[t.key] for t in s) for s in w) for w in swaps), default=0),
        negated=_negated(ours, theirs),
        other_figure=bool(_measures(left, stated) & _measures(right, claimed))
        or any(all(any(t.figure for t in side) for side in swap) for swap in swaps),
        other_name=any(_renamed(old, new, claimed, nearby) for new, old in swaps),
        claim_length=len(ours),
        statement_length=len(theirs),
    )


def _renamed(old: Sequence[Term], new: Sequence[Term], claimed: set[str], nearby: set[str]) -> bool:
    """Whether another name stands where the statement has one, and is no mere respelling."""
    gone = [t for t in old if t.name and not get_close_matches(t.key, claimed, 1, _RESPELT)]
    # Chat drops capitals, so one word exactly where a name stood counts as a name.
    alone = len(new) == 1 and len(gone) == len(old)
    return bool(gone) and any((t.name or alone) and t.key not in nearby for t in new)


def _measures(text: Sequence[Term], others: set[str]) -> set[str]:
    """What is counted by those of a text's figures that the other text lacks."""
    return {
        "a year" if _YEAR.fullmatch(term.key) else unit.key
        for term, unit in pairwise([*text, Term("")])
        if term.figure and term.key not in others
    } - {""}


def _negated(ours: Sequence[Term], theirs: Sequence[Term]) -> bool:
    claimed, stated = ({term.key for term in side} for side in (ours, theirs))
    if bool(claimed & _REBUTTALS) != bool(stated & _REBUTTALS):
        return True
    targets = (claimed & stated | {"true"}) - {NOT}
    return (_negations(ours, targets) + _negations(theirs, targets)) % 2 == 1


def _negations(text: Sequence[Term], targets: set[str]) -> int:
    """How many negations bear on words that both texts have."""
    keys = [term.key for term in text]
    return sum(
        key == NOT and not targets.isdisjoint(keys[i + 1 : i + 1 + _NEGATED_WORDS] or keys[i - 1 :])
        for i, key in enumerate(keys)
    )
