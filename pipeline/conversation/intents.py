"""Whether a reply asks about the check above it: a linear head on the sentence encoder."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from pipeline.claims.links import links_in
from pipeline.claims.worthiness import meaning
from pipeline.conversation.types import FOLLOW_UPS, Intent
from pipeline.models import Models
from pipeline.models.memo import Floats

FILE = "followups.safetensors"
LONGEST = 200
"""Characters. A longer reply has something of its own to say."""
SURE = 0.7
"""A claim that is taken for a follow-up goes unchecked, so a mere majority is not enough."""
_ABOUT_THE_CHECK = np.array([intent in FOLLOW_UPS for intent in Intent])


def may_ask(text: str) -> bool:
    """Whether it is worth a model's reading."""
    return bool(text.strip()) and len(text) <= LONGEST and not links_in(text)


def intent_of(text: str, models: Models) -> Intent:
    if not may_ask(text):
        return Intent.NONE
    head = _weights(models.trained(FILE))
    logits = meaning([text], models)[0] @ head["intent.weight"].T + head["intent.bias"]
    return decided(softmax(logits))


def decided(chances: Floats) -> Intent:
    """Doubt over which follow-up it is costs little, so their chances count together."""
    about = chances[_ABOUT_THE_CHECK].sum() >= SURE
    return list(Intent)[int(np.where(about == _ABOUT_THE_CHECK, chances, 0).argmax())]


@cache
def _weights(path: Path) -> dict[str, Floats]:
    return load_file(path)
