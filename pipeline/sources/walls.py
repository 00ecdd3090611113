"""Notices that a site shows in the place of a page: walls, blocks and errors.

A notice speaks to the reader, where an article on the same subject quotes or reports it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

THIN = 400
"""With fewer characters of its own than this, a page that shows a wall is only the wall."""
LOGIN = "it asks for a login or a subscription"
REGION = "it is not available in this region"
_LONGEST_NOTICE = 6_000
_SCRIPTS = "it needs JavaScript"
_ROBOTS = "it blocks automated readers"
_GATES = (LOGIN, _SCRIPTS, _ROBOTS)
"""What little shows beside these is a teaser."""
_SITE = r"(?:web ?)?(?:site|page|server|service|content|article)"
_FOR_NOW = r"(?:(?:currently|temporarily|presently|now) ){0,2}"
_ERROR = (
    r"(?:(?:http |error:? ){0,2}[45]\d\d(?: error)?\W{0,3})?"
    r"(?:(?:page |file |article )?not found|forbidden|(?:internal )?server error|bad gateway"
    r"|gateway time-?out|(?:service|site) (?:temporarily )?unavailable|too many requests"
    r"|(?:(?:web)?site )?(?:under|down for) (?:maintenance|construction)|(?:web)?site maintenance"
    r"|maintenance mode|account suspended|web server is down|something went wrong"
    r"|access denied|unavailable for legal reasons)(?:\W{1,3}(?:error )?[45]\d\d\)?)?"
    r"|(?:http |error:? ){1,2}(?:code )?[45]\d\d|40[34](?: error)?|50[0234] error"
)
_WORDINGS = {
    _SCRIPTS: r"(?:enable|turn on|activate|allow|requires?|needs?) (?:javascript|js)\b"
    r"|javascript (?:is|must be|has been|needs to be|seems to be) "
    r"(?:required|disabled|enabled|turned|not|needed|off)|(?:un)?supported browser",
    LOGIN: r"(?:(?:log|sign) ?(?:in|up)|subscribe|register|create (?:an?|your) (?:free )?account)"
    r"(?: \w{1,20}){0,5} to (?:continue|read|view|see|access|keep|unlock)|(?:log|sign) ?in to your"
    r"|(?:must|need to|please) (?:be )?(?:log|sign)(?:ged|ed)? ?in|subscribers only"
    r"|(?:only|exclusively) (?:available )?(?:to|for) (?:\w{1,20} )?subscribers"
    r"|forgot(?:ten)? (?:your )?password|already (?:a subscriber|have an account)",
    _ROBOTS: r"(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|'re) "
    r"(?:a |not a )?(?:human|robot)|checking your browser|are you a robot|complete the captcha"
    r"|unusual (?:traffic|activity) from your|permission to access|you have been blocked"
    r"|^just a moment\W{0,3}$",
    "it shows only a cookie notice": r"\b(?:we|(?:web)?site|partners)\b[^.]{0,60}? "
    r"uses? (?:\w{1,20} ){0,2}cookies|^(?:accept|reject) (?:all )?cookies\W?$"
    r"|we (?:value|respect|care about) your privacy|we and our (?:[\w-]{1,20} ){0,3}partners"
    r"|store and/or access information|(?:need|ask for) your consent|^before you continue"
    r"|by (?:clicking|continuing|using)[^.]{0,80}? you (?:agree|consent|accept)"
    r"|please (?:accept|allow|enable) (?:\w{1,20} )?cookies|^your privacy (?:choices|matters)",
    REGION: r"(?:(?:not|n't) (?:\w{1,12} )?(?:available|accessible)|unavailable|blocked|restricted)"
    r" (?:\w{1,12} ){0,3}?(?:in|from|for) your (?:\w{1,12} )?(?:region|country|location|area)"
    rf"|(?:our|this) {_SITE} is {_FOR_NOW}(?:unavailable|not available|only available) "
    r"(?:in|to|outside|within)\b|you(?: are|'re) (?:attempting|trying) to access this"
    r"|banned the country or region|access (?:\w{1,12} ){0,4}from your (?:region|country|location)",
    "it shows only an error or maintenance notice": rf"^(?:oops\W{{1,3}})?(?:{_ERROR})\W{{0,3}}$"
    r"|(?:(?:this|that|the requested) (?:page|url|article|resource)|(?:page|article|content) "
    r"(?:that )?you)\b[^.]{0,60}?(?:(?:not|n't) (?:be )?(?:found|exist|available)|no longer"
    r"|(?:been|was) (?:re)?moved|unavailable)"
    r"|we (?:can|could)(?:not|'t|n't| not) (?:seem to )?find (?:the|that|this|what) (?:page|you)"
    rf"|(?:this|our|the) {_SITE} is {_FOR_NOW}(?:down|offline|unavailable|unable to|overloaded"
    r"|under(?:going)? (?:\w{1,12} )?(?:maintenance|construction))"
    rf"|we(?: are|'re) {_FOR_NOW}(?:down for|(?:perform|undergo|do|carry)ing) "
    r"(?:\w{1,12} ){0,3}maintenance|we(?: will|'ll) be (?:right back|back (?:soon|shortly))"
    r"|the server (?:encountered|returned) an?\b|an (?:\w{1,12} )?error (?:has )?occurred\W?$"
    r"|something went wrong on our|please try again (?:later|in a)|error establishing a database"
    r"|briefly unavailable for scheduled|this account has been suspended",
    "it is a parked domain": r"(?:this|the) domain(?: name)?(?: \S{1,60})? (?:is|may be|has) "
    r"(?:been )?(?:for sale|parked|expired|available for)|(?:buy|purchase) this domain"
    r"|this (?:web ?)?(?:page|site) is (?:parked|for sale)"
    r"|^[\w.-]{1,60}\.[a-z]{2,12} (?:is|may be) (?:for sale|parked)\W?$",
}
_SIGNS = {reason: re.compile(wording) for reason, wording in _WORDINGS.items()}
_TITLE = re.compile(
    r"(?:^|[|–—·•/-] )(?:(?:log|sign) ?(?:in|up)(?: (?:to|or|into) [\w .]{1,24})?|just a moment"
    rf"|attention required|{_ERROR}|before you continue[\w ]{{0,20}})"
    r"[.!…]{0,3}(?:$| [|–—·•/-])"
)
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+")
_QUOTATION = re.compile(r'"[^"]{1,300}"|“[^“”]{1,300}”|(?<!\w)[‘\'][^‘\']{1,120}\'(?!\w)')
_VOICE = re.compile(r"\b(?:we|our|you|your|please|sorry|this|these|oops)\b|^(?:contact|try) ")
_REPORTED = re.compile(
    r"\b(?:said|says|told|reported|announced|according to)\b"
    r"|^(?:if|when|how|why|what)\b(?!.{0,200}please)"
)
_PATTER = re.compile(
    r"\b(?:cookie|consent|privacy|data|partners|ads|advertis|personali[sz]|settings|preferences"
    r"|choices|browser|try again|back|inconvenience|patience|apolog|sorry|home ?page|contact"
    r"|support|search|url|link|domain|access|readers|visitors|working|compliance)"
)


@dataclass(frozen=True, slots=True)
class _Tally:
    reason: str | None
    notice: int
    """Characters of notice, with the patter that goes with one."""
    prose: int
    """Characters of other sentences. Labels and buttons count as neither."""


def wall_in(text: str) -> str | None:
    """Why a page with this text is only a notice; None where it says something of its own."""
    if len(text) > _LONGEST_NOTICE:
        return None
    tally = _tally(text)
    enough = THIN if tally.reason in _GATES else min(THIN, 2 * tally.notice)
    return tally.reason if tally.prose < max(enough, tally.notice / 3) else None


def is_notice(passage: str) -> bool:
    """Whether a snippet or a paragraph is a notice and next to nothing else."""
    if len(passage) > _LONGEST_NOTICE:
        return False
    tally = _tally(passage)
    return bool(tally.reason) and tally.prose < tally.notice / 2


def is_wall_title(title: str) -> bool:
    return bool(_TITLE.search(_plain(title)))


def hinted_wall(markup: str) -> str | None:
    """The likely reason that a page has no text, from wording anywhere in its markup."""
    opening = _plain(markup[:100_000])
    return next((reason for reason, sign in _SIGNS.items() if sign.search(opening)), None)


def _tally(text: str) -> _Tally:
    reason, notice, prose = None, 0, 0
    for sentence, spoken in _sentences(text):
        shown = _shown(spoken)
        reason = reason or shown
        if shown or (_VOICE.search(spoken) and _PATTER.search(spoken)):
            notice += len(sentence)
        elif sentence.rstrip("\"'”)").endswith((".", "…", "|")) or sentence.count(" ") > 6:
            prose += len(sentence)
    return _Tally(reason, notice, prose)


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence, and what the page says in it in its own voice."""
    for line in _plain(text).splitlines():
        masked = _QUOTATION.sub(lambda quoted: "_" * len(quoted[0]), line.strip())
        for sentence in _SENTENCE_END.split(masked):
            yield sentence, "" if _REPORTED.search(sentence) else sentence


def _shown(sentence: str) -> str | None:
    for reason, sign in _SIGNS.items():
        if (found := sign.search(sentence)) and (found.start() == 0 or _VOICE.search(sentence)):
            return reason
    return None


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
