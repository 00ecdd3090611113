"""Claims that somebody said something, which are true or false apart from what was said."""

import re
from dataclasses import dataclass

from pipeline.exfake.statements import words

_SAID = re.compile(
    r"(?P<who>(?:\S+ ){1,7}?)(?:(?:has|have|had|once|just|really|actually) )*"
    r"(?P<never>never |(?:did|has) ?n[o']?t (?:ever )?)?"
    r"(?:say|says|said|tweet(?:s|ed)?|post(?:s|ed)|wr[io]tes?|claim(?:s|ed)?|state[sd]|declared|"
    r"announced?|(?P<called>call(?:s|ed)))"
    r"(?: on (?:twitter|x|bluesky))?(?: that)?[,:]? (?P<what>\S.*)",
    re.IGNORECASE,
)
_TITLES = (  # noqa: SIM905
    "the mr mrs ms dr sir president elect senator sen representative rep governor gov mayor "
    "secretary speaker minister chancellor leader judge justice general congressman congresswoman"
).split()


@dataclass(frozen=True, slots=True)
class Attribution:
    who: str
    what: str
    denied: bool
    """The claim is that they did not say it."""
    quoted: bool
    """`what` is a sentence of theirs, and not the object of a verb such as "called"."""

    def is_to(self, name: str) -> bool:
        """Whether the sayer is this person or body: "President Trump", not "Trump's doctor"."""
        sayer, named = words(self.who.replace("'s ", " s ")), words(name)
        initials = "".join(word[0] for word in named if word not in ("of", "for", "and", "the"))
        # Another first name before the surname is a relative's.
        if len(sayer) > 1 and sayer[-1:] == named[-1:] and sayer[-2] not in (*named, *_TITLES):
            return False
        return bool(sayer) and sayer[-1] in (*named[-1:], *named[:1], initials, "".join(named))


def attribution(text: str) -> Attribution | None:
    found = _SAID.match(text)
    if not found:
        return None
    return Attribution(
        found["who"].strip(), found["what"], bool(found["never"]), not found["called"]
    )
