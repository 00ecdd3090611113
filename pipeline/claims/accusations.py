"""Whether a claim accuses a member or a private person, who must not be named or searched for."""

import hashlib
import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from pipeline.claims.capitals import capitalised
from pipeline.claims.cleaning import MEMBER
from pipeline.claims.language import in_another_language
from pipeline.claims.multilingual import WRONGDOING, foreign_chances
from pipeline.claims.phrases import is_sound
from pipeline.claims.worthiness import chances
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "accusations.safetensors"
FIGURE = "the senator"
"""What the heads read in place of a name that is known to be public."""
ACCUSES, PRIVATE = 0.4, 0.5
_FOREIGN_PRIVATE = 0.35
_HANDLE = re.compile(r"(?<![\w@])@\w+(?:\.\w+)*")
_WORD = re.compile(r"@\w+|[^\W\d_]+(?:(?:-|'(?!s\b))[^\W\d_]+)*")
_LONGEST_NAME = 3


def accuses_private_person(
    claim: str, addressed: bool, public: Collection[int], models: Models
) -> bool:
    """`addressed`: its message mentions a member. `public` holds more names, each by `name_key`."""
    weights, known = _trained(models.trained(FILE))
    text = masked(claim, lambda key: key in known or key in public)
    if in_another_language(claim, models):
        private, of_note, _ = foreign_chances("accusations", [text], models)[0]
        of_a_member = MEMBER in text or (addressed and FIGURE not in text.lower())
        return bool(private + of_note * of_a_member >= _FOREIGN_PRIVATE)
    # "@ann convicted of fraud" and "@ann you stole it" lose the mention as a mere address.
    if addressed and MEMBER not in text:
        text = re.sub(r"^You\b", MEMBER, text) if is_sound(text, models) else f"{MEMBER} {text}"
    if MEMBER not in text and chances([text], models.trained(FILE), models)[0, 0] < PRIVATE:
        return False
    logit = features([text], models)[0] @ weights["accuses"] + weights["accuses.bias"][0]
    return bool(expit(logit) >= ACCUSES)


def features(texts: Sequence[str], models: Models) -> Floats:
    """The NLI model knows better than the embedder which deeds are shameful."""
    states = models.read([(text, WRONGDOING) for text in texts]).states
    return np.hstack([states, models.embed(texts)])


def name_key(name: str) -> int:
    """The same for "Ana Ruiz" and "@ana_ruiz"."""
    letters = "".join(filter(str.isalnum, name.casefold()))
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=7).digest())


def masked(claim: str, is_public: Callable[[int], bool]) -> str:
    """With one stand-in for every public figure, and another for every other handle."""
    words, pieces, end = list(_WORD.finditer(claim)), [], 0
    for index, first in enumerate(words):
        for last in reversed(words[index : index + _LONGEST_NAME] if first.start() >= end else []):
            name = claim[first.start() : last.end()]
            # "Clinton" is a public figure, but "Darren Clinton" is not.
            joined = index and words[index - 1][0].istitle() and claim[first.start() - 2].isalpha()
            whole = first is not last or name[0] == "@" or (name[0].isupper() and not joined)
            if whole and is_public(name_key(name)):
                pieces += [claim[end : first.start()], FIGURE]
                end = last.end()
                break
    return capitalised(_HANDLE.sub(MEMBER, "".join([*pieces, claim[end:]])))


@lru_cache(maxsize=2)
def _trained(path: Path) -> tuple[dict[str, Floats], frozenset[int]]:
    weights = load_file(path)
    return weights, frozenset(weights["figures"].tolist())
