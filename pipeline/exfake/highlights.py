"""The words of a trusted text that decided how it bears on a claim (ExFake, IV-C3)."""

import re

import numpy as np

from pipeline.exfake.statements import gist
from pipeline.models import Models
from pipeline.text.terms import NOT, terms

MOST_TRIED = 14
_MOST_SHOWN = 4
_WINDOW = 45
_LEAST_CHANGE = 0.3
_WORD = re.compile(r"\$?\w+(?:['’.,-]\w+)*%?")


def decisive_words(
    claim_text: str, trusted_text: str, models: Models
) -> tuple[tuple[int, int], ...]:
    """Character spans of the words whose removal moves the NLI model's answer most.

    One word is left out at a time. To bound the cost, only the stretch that shares most with the
    claim is read, and `MOST_TRIED` of its words are tried.
    """
    claim = gist(claim_text)
    claimed = {term.key for term in terms(claim)}
    words = list(_WORD.finditer(trusted_text[:5000]))
    promise = [_promise(word[0], claimed) for word in words]
    if not any(promise) or not claim:
        return ()
    starts = range(max(len(words) - _WINDOW, 0) + 1)
    first = max(starts, key=lambda i: sum(p > 1 for p in promise[i : i + _WINDOW]))
    window = range(first, min(first + _WINDOW, len(words)))
    tried = sorted((i for i in window if promise[i]), key=lambda i: -promise[i])[:MOST_TRIED]
    start, end = words[window[0]].start(), words[window[-1]].end()
    texts = [trusted_text[start:end]] + [
        trusted_text[start : words[i].start()] + trusted_text[words[i].end() : end] for i in tried
    ]
    answers = models.read([(text, claim) for text in texts]).probabilities
    # Probabilities saturate, so changes are measured in log-odds.
    chance = answers[:, answers[0].argmax()].clip(1e-5, 1 - 1e-5)
    odds = np.log(chance / (1 - chance))
    change = np.abs(odds[1:] - odds[0])
    least = max(_LEAST_CHANGE, 0.25 * change.max(initial=0))
    chosen = [tried[i] for i in (-change).argsort()[:_MOST_SHOWN] if change[i] >= least]
    return tuple(sorted(words[i].span() for i in chosen))


def _promise(word: str, claimed: set[str]) -> int:
    """Which words to try first: negations and figures, then the claim's own, then the rest."""
    found = terms(word.replace("’", "'"))
    if any(term.figure or term.key == NOT for term in found):
        return 3
    return 2 if any(term.key in claimed for term in found) else int(bool(found))
