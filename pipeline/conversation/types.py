"""What a reply can be. Importing this loads no model library."""

from enum import StrEnum


class Intent(StrEnum):
    """What a reply to one of the bot's answers asks for, in the order of the head's outputs."""

    WHY = "why"
    SOURCE = "source"
    OTHER_SIDE = "other-side"
    QUESTION = "question"
    """An open question about the world, and not about the check."""
    NONE = "none"
    """A new claim, thanks or talk."""


FOLLOW_UPS = frozenset({Intent.WHY, Intent.SOURCE, Intent.OTHER_SIDE})
