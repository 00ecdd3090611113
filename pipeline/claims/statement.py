"""A short text that someone asks about. It stays whole unless its sentences are independent."""

import re
from collections.abc import Sequence

from pipeline.claims.lexicon import Lexicon
from pipeline.claims.references import leans_back, resolved
from pipeline.claims.sentences import Sentence, stopped
from pipeline.claims.types import FoundClaim
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, Assessment, assess
from pipeline.models import Models
from pipeline.text.negation import negations
from pipeline.text.quantities import numbers
from pipeline.text.words import content_words

_RHETORIC = 0.2
"""Beside a sentence that is worth checking, one worth less than this is commentary."""
_SAME_TOPIC = 0.3
_CONTINUES = re.compile(
    r"(?:But|And|Yet|So|Now|Then|Instead|However|Not|None|Only|Just|Even|Because|Which|That|This|"
    r"These|Those|Here|We|Our|I|You|In fact|Today|Under|(?:Last|Next) \w+)\b"
)


def stated(
    sentences: Sequence[Sentence],
    before: Sequence[Sentence],
    quotation: bool,
    lexicon: Lexicon,
    models: Models,
) -> tuple[list[FoundClaim], str | None]:
    """The claims, and a pronoun that kept one from being checked. A `quotation` is never cut."""
    scores = assess([sentence.text for sentence in sentences], models)
    statements = [index for index, s in enumerate(sentences) if not s.open_question]
    if not statements:
        return [], None
    groups = [list(range(len(sentences)))] if quotation else _groups(sentences, scores, models)
    groups.sort(key=lambda group: scores.worth[group].max() < WORTH_CHECKING)

    claims, missing = [], None
    for group in groups or [statements]:
        parts = [sentences[index] for index in group]
        whole = " ".join([*(_ended(part) for part in parts[:-1]), parts[-1].text])
        earlier = [sentence.text for sentence in [*before, *sentences[: group[0]]]]
        claim = resolved(whole, earlier, lexicon, models)
        best = max(assess([claim.text], models).checkable[0], scores.checkable[group].max())
        checkable = best >= (CHECKABLE / 2 if parts[0].submitted else CHECKABLE)
        if checkable and claim.missing:
            missing = missing or claim.missing
        elif checkable:
            claims.append(FoundClaim(claim.text, all(part.endorsed for part in parts)))
    return list(dict.fromkeys(claims)), missing


def _ended(sentence: Sentence) -> str:
    return sentence.text if sentence.text.endswith("?") else stopped(sentence.text)


def _groups(sentences: Sequence[Sentence], scores: Assessment, models: Models) -> list[list[int]]:
    """The sentences that belong together, without the talk around them."""
    floor = _RHETORIC if scores.worth.max() >= WORTH_CHECKING else 0.0
    groups: list[list[int]] = []
    for index, sentence in enumerate(sentences):
        last = groups[-1][-1] if groups else None
        if sentence.open_question:
            continue
        if scores.checkable[index] < CHECKABLE or scores.worth[index] < floor:
            if last == index - 1 and _qualifies(sentence, sentences[index - 1]):
                groups[-1].append(index)
        elif last != index - 1 or _independent(sentences[index - 1], sentence, models):
            groups.append([index])
        else:
            groups[-1].append(index)
    return groups


def _qualifies(sentence: Sentence, claim: Sentence) -> bool:
    """Whether a sentence that is no claim alone gives the one before it a figure or a denial."""
    personal = re.search(r"\b(?:I|[Yy]ou|[Ww]e)\b", sentence.text)
    changes = numbers(sentence.text) or negations(sentence.text)
    return bool(claim.endorsed and changes and not personal and sentence.line == claim.line)


def _independent(first: Sentence, second: Sentence, models: Models) -> bool:
    if first.endorsed != second.endorsed:
        return True
    if leans_back(second.text) or _CONTINUES.match(second.text):
        return False
    words, other_words = content_words(first.text), content_words(second.text)
    if min(len(words), len(other_words)) < 2:
        return False
    # One shared word is usually the place or the person about whom two things are claimed.
    if first.line != second.line or len(words & other_words) == 1:
        return True
    one, other = models.embed([first.text, second.text])
    return float(one @ other) < _SAME_TOPIC
