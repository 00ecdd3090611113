"""Claims that somebody said something, which are true or false apart from what was said."""

import re
from dataclasses import dataclass

from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.exfake.statements import gist, words
from pipeline.text.plain import plain

_SAYING = (
    r"say|says|said|tweet(?:s|ed)?|post(?:s|ed)|wr[io]tes?|claim(?:s|ed)?|state[sd]|declared|"
    r"announced?"
)
_SPEAKING = (
    r"accuse[sd]|acknowledge[sd]|admit(?:s|ted)|alleg(?:es|ed)|apologi[sz]e[sd]|argue[sd]|asked|"
    r"blame[sd]|boast(?:s|ed)|brag(?:s|ged)|complain(?:s|ed)|condemn(?:s|ed)|confirm(?:s|ed)|"
    r"congratulate[sd]|critici[sz]e[sd]|demand(?:s|ed)|denie[sd]|describe[sd]|insist(?:s|ed)|"
    r"mock(?:s|ed)|pledge[sd]|praise[sd]|predict(?:s|ed)|promise[sd]|recommend(?:s|ed)|"
    r"suggest(?:s|ed)|tells|told|thank(?:s|ed)|threaten(?:s|ed)|urge[sd]|vow(?:s|ed)|"
    r"warn(?:s|ed)|welcome[sd]"
)
"""Verbs that report a speech act, and say of what kind."""


def _reporting(acts: str) -> re.Pattern[str]:
    return re.compile(
        r"(?P<who>(?:\S+ ){1,7}?)(?:(?:has|have|had|once|just|really|actually|literally) )*"
        r"(?P<never>never |(?:did|has) ?n[o']?t (?:ever )?)?"
        rf"(?:{_SAYING}|(?P<act>{acts}))"
        r"(?: on (?:twitter|x|bluesky))?(?: that)?[,:]? (?P<what>\S.*)",
        re.IGNORECASE,
    )


_SAID = _reporting("call(?:s|ed)")
_SPOKE = _reporting(f"call(?:s|ed)?|{_SPEAKING}")
_CREDITED = [
    re.compile(r"according to (?P<who>[^,]{1,60}), (?P<what>.+)", re.IGNORECASE),
    re.compile(r'\A(?P<who>[^:"]{1,60}?)(?: on [^:"]{1,60})?: (?P<what>".+)'),
    re.compile(r'\A(?P<what>(?>".+"))\.? ?(?:[-–—]++|said|says) ?(?P<who>[^"]{1,60})'),
    re.compile(r'\A(?P<what>(?>".+")),? (?P<who>[^"]{1,60}) (?:said|says|tweeted|posted|wrote)\.?'),
]
_REPOSTED = re.compile(r"\W*(?:RT )?@\w+:")
_QUOTATION = re.compile(
    r'[^\w"“]*+(?P<what>["“].{0,1000}["”])\s*+'
    r"(?:[-—–]++\s*+(?P<who>@\w++|[A-Z][\w.]*+(?: [A-Z][\w.]*+)*+)?+.*+|(?:(?:#|http)\S++\s*+)*+)"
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
    verb: str = "said"

    def is_to(self, name: str) -> bool:
        """Whether the sayer is this person or body: "President Trump", not "Trump's doctor"."""
        sayer, named = words(self.who.replace("'s ", " s ")), words(name)
        initials = "".join(word[0] for word in named if word not in ("of", "for", "and", "the"))
        # Another first name before the surname is a relative's.
        if len(sayer) > 1 and sayer[-1:] == named[-1:] and sayer[-2] not in (*named, *_TITLES):
            return False
        # "It is false that Rosa Quintero said" and "If Rosa Quintero said" report no speech.
        if not STOP_WORDS.isdisjoint({*sayer} - {*named, *_TITLES, initials, "us", "former"}):
            return False
        return bool(sayer) and sayer[-1] in (*named[-1:], *named[:1], initials, "".join(named))


def attribution(text: str) -> Attribution | None:
    return _parsed(_SAID.match(text))


def speech(claim: str) -> Attribution | None:
    """Any speech act in a claim as typed: a promise or an accusation too, or a signed quotation."""
    text = plain(claim)
    if found := next(filter(None, (form.fullmatch(text) for form in _CREDITED)), None):
        credited = Attribution(gist(found["who"]), gist(found["what"]), denied=False, quoted=True)
        if not _SPOKE.match(f"{credited.who} so"):
            return credited
    return _parsed(_SPOKE.match(gist(claim)))


def own_words(post: str, author: str) -> str:
    """The gist of a post. Empty for a repost, or a quotation that its author has not signed."""
    if _REPOSTED.match(post):
        return ""
    if not (quotation := _QUOTATION.fullmatch(" ".join(post.split()))):
        return gist(post)
    signed = Attribution(gist(quotation["who"] or ""), gist(quotation["what"]), False, quoted=True)
    return signed.what if signed.is_to(author) else ""


def _parsed(found: re.Match[str] | None) -> Attribution | None:
    if not found:
        return None
    who, act = found["who"].strip(), found["act"]
    return Attribution(who, found["what"], bool(found["never"]), not act, act or "said")
