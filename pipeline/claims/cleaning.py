"""A chat message without its debris: Markdown, emoji, links, tags and invisible characters."""

import re

from pipeline.claims.lexicon import (
    AUXILIARIES,
    LEADS_ON,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    classes,
    is_plural,
    verb_forms,
    word_set,
)
from pipeline.claims.links import LINK
from pipeline.text.plain import plain

MEMBER = "@member"
"""What a claim shows for a mention on Discord, so that it names nobody."""
_SHORTEST_WRAPPED, _LONGEST_HEADING = 25, 100
_SHORT_WORD = 4
_LONGEST_WORD = 80
"""A longer run is not language, and tokenisers take quadratic time over it."""

# Unicode normalisation would otherwise read 2½ as 21/2 and 10² as 102.
_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")
# Beside a figure these signs are words, where elsewhere they are a quote mark or an ornament.
_SIGNS = (
    (re.compile(r"^>(?=\d[\d.]{0,5}%)", re.M), "More than "),
    (re.compile(r"(?<=\w) ?[⬆↑] ?(?=[$€£]?\d)"), " up "),
    (re.compile(r"(?<=\w) ?[⬇↓] ?(?=[$€£]?\d)"), " down "),
)
_BLANKS = re.compile(
    "[\u0332-\u0338\u034f\u115f\u1160\u180b-\u180d\u3164\uffa0\ufe00-\ufe0f\u20e3™®]"
)
_EMOJI = re.compile(
    "[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u2500-\u27bf\u2800-\u28ff\u2900-\u297f"
    "\u2b00-\u2bff‼⁉ℹ\ufffc\ufffd]+"
    r"|<a?:\w{1,40}:\d{1,25}>|(?<![\w:]):[a-z][a-z0-9_+-]{1,40}:(?!\w)"
    r"|(?<!\S)(?:[:;]-?[()DPp/]|<3|xD)(?!\S)"
)
_MASKED_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\(<?https?://[^\s()\[]{0,2000}\)")
_DISCORD_TAG = re.compile(
    r"<(?:@&|#)\d{1,25}>|<t:\d{1,15}(?::\w)?>|@(?:everyone|here)\b|pic\.twitter\.com/\w+"
)
_MEMBER = re.compile(r"<@!?\d{1,25}>")
_MEMBER_SAYS = re.compile(rf"{_MEMBER.pattern}(?= (?:says|claims|thinks|told me|said that) )")
_LINE_MARK = re.compile(
    r"^(?:(?:>{1,3}|#{1,3} |-# |[-*+•·] |[-•](?=[A-Za-z])|[1-9][.):] |[1-9]\)|\.{2,}|"
    r"\d{1,2}/ |\d{1,2}/\d{1,2} (?=(?:The|A|An|I|We|In|It|This) )|RT @\w+:) ?)+"
)
_DATELINE = re.compile(
    r"^(?:\(?[A-Z]{4}[A-Z. ]{0,20}\)?(?:, [A-Z][\w. ]{1,20})?(?: \(\w{2,10}\))?|"
    r"[A-Z][\w.,' ]{2,30} \((?:[A-Z]{2,4}|Reuters)\)) ?(?:[–—]|--?) (?=[A-Z\"])"
)
_TITLE_DEBRIS = re.compile(r"^\| | \| (?:[A-Z]\w* ){0,3}[A-Z]\w*$| [(\[](?i:video|photos?)[)\]]$")
_BARE_NEGATIVE = re.compile(
    r"\b((?:do|does|did|is|are|was|were|has|have|had|[cw]ould)n)(t)\b", re.I
)
_ITEM = re.compile(r" ?(?:[-*+•·] |[-•][A-Za-z]|\d{1,2}[.):] )")
_CODE = re.compile(r"```\w{1,12}\n|(?<![^\W_])`|`(?![^\W_])")
_CORRECTED_NUMBER = re.compile(r"~~[$€£]?\d[^~]{0,20}~~ (?=[$€£]?\d)")
# An asterisk between digits or spaces multiplies, and an underscore inside a word is part of it.
_MARKUP = re.compile(
    r"\|\||~~|\*{2,}|(?<![\d ])\*|(?<= )\*(?! )|(?<=\d)\*(?!\d)"
    r"|(?<![^\W_])_+|(?<!_)_++(?![^\W_])|\\(?=\W)|<>|\(\)"
)
_THREAD_NUMBER = re.compile(r" (?:\(\d{1,2}/\d{0,2}\)|\d{1,2}/|@|via)$|(?<=[.!?]) \d{1,2}/\d{1,2}$")
_PAGE_NUMBER = re.compile(r"\(?\d{1,2}/\d{0,2}\)?")
_TAG = re.compile(r"(?<![\w&@#])(?:#(?=\w{0,60}[^\W\d])|\.?@)(\w+)")
_GLUED_TAG = re.compile(r"(?<=[\w.!?])(?=#[A-Za-z]{2})")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z]|\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|_")
_LABELS = word_set("breaking breakingnews news update urgent viral alert fact facts factcheck psa")
_OFFICES = word_set("mayor governor director president chief boss chairman spokesman spokesperson")
_REMARKS = word_set("this that's it's i is lol omg wow fake false nope true")
_REPEATED_MARKS = re.compile(r"[!?]{2,}|\?\.{2,}")
_SPACE_BEFORE_MARK = re.compile(r"(?<!\.) (?=[,;:!?]|\.(?:$| [^.]))")


def clean_lines(text: str, *, foreign: bool = False) -> list[str]:
    """The lines that still hold words. A line broken mid-sentence is joined to the next."""
    text = _MEMBER.sub(MEMBER, _MEMBER_SAYS.sub("someone", text))
    text = "\n".join(_CODE.sub("", _BLANKS.sub("", text)).splitlines())
    for sign, words in _SIGNS:
        text = sign.sub(words, text)
    text = plain(_EMOJI.sub(" ", _POWER.sub("^", _FRACTION.sub(" ", text)))).replace("⁄", "/")
    text = _DISCORD_TAG.sub(" ", LINK.sub("", _MASKED_LINK.sub(r"\1", text)))
    lines: list[list[str]] = []
    above = ""
    for written in text.split("\n"):
        line = _clean(written, foreign)
        if _PAGE_NUMBER.fullmatch(line) or not any(character.isalnum() for character in line):
            above = above if above.rstrip().endswith(":") else ""
            continue
        same_block = above and above.startswith(">") == written.startswith(">")
        if same_block and not _ITEM.match(written) and _runs_on(lines[-1], line):
            lines[-1].append(line)
        else:
            lines.append([line])
        above = written
    return [" ".join(pieces) for pieces in lines]


def leading_name(text: str) -> str:
    """The one tag that opens a text, spelled out: whom it is to, or what it is about."""
    return "" if _MEMBER.match(text.lstrip()) else leading_tag(text).removeprefix("@")


def leading_tag(text: str) -> str:
    """As `leading_name`, but as a claim would show it, and even if it is a member's."""
    first, second = [*_MEMBER.sub(MEMBER, text).split(maxsplit=2), "", ""][:2]
    tag = _TAG.match(first)
    if not tag or _TAG.match(second) or _DISCORD_TAG.match(first) or len(first) > _LONGEST_WORD:
        return ""
    return "" if tag[1].lower() in _LABELS else _spelled_out(tag)


def mentions_member(text: str) -> bool:
    return bool(_MEMBER.search(text))


def _runs_on(pieces: list[str], line: str) -> bool:
    last, first = pieces[-1].rpartition(" ")[2].lower(), line.partition(" ")[0]
    if last.rstrip("\"')").endswith((".", "!", "?")):
        return False
    if last.endswith(":"):
        return len(pieces) == 1 and len(pieces[0]) <= _LONGEST_HEADING
    if last in LEADS_ON | AUXILIARIES or last == "not" or last.endswith(("n't", ",")):
        return True
    # Someone who types without capitals starts a new thought on each line.
    wrapped = (
        pieces[0][0].isupper()
        and not line[0].isupper()
        and first not in _REMARKS
        and ": " not in line
    )
    return (wrapped and len(pieces[-1]) >= _SHORTEST_WRAPPED) or first in PREPOSITIONS


def _clean(line: str, foreign: bool) -> str:
    line = _CORRECTED_NUMBER.sub("", _LINE_MARK.sub("", _GLUED_TAG.sub(" ", line).strip()))
    words = [word for word in _MARKUP.sub("", line).split() if len(word) <= _LONGEST_WORD]
    line = _TAG.sub(_spelled_out, " ".join(_without_loose_tags(words, foreign)))
    line = _TITLE_DEBRIS.sub("", _DATELINE.sub("", line))
    line = _BARE_NEGATIVE.sub(r"\1'\2", line)
    line = _REPEATED_MARKS.sub(_one_mark, line)
    return _THREAD_NUMBER.sub("", _SPACE_BEFORE_MARK.sub("", " ".join(line.split())))


def _one_mark(marks: re.Match[str]) -> str:
    return "? " if "." in marks[0] else "?" if "?" in marks[0] else "!"


def _spelled_out(tag: re.Match[str]) -> str:
    """A handle such as "@sam_b" or "@Kay92" is no name, and stays as it is."""
    if "@" in tag[0] and (tag[1].islower() or tag[1][-1].isdigit()):
        return f"@{tag[1]}"
    return _WORD_BREAK.sub(" ", re.sub(r"^(?:real|Real|TheReal)(?=[A-Z])", "", tag[1]))


def _without_loose_tags(words: list[str], foreign: bool) -> list[str]:
    """Drop the hashtags and handles at either end that are not part of the sentence."""
    tagged = [bool(_TAG.match(word)) for word in words]
    if all(tagged):
        return []
    start, end = tagged.index(False), len(words) - tagged[::-1].index(False)
    body = words[start:end]
    if foreign:
        # With no grammar to go by, a tag stays before a small letter, and after a short word.
        start -= bool(start and body[0].islower() and words[start - 1][1:].lower() not in _LABELS)
        return words[start : end + (body[-1].isalpha() and len(body[-1]) <= _SHORT_WORD)]
    if start and _is_subject(words[start - 1], body):
        start -= 1
    if end < len(words) and _is_awaited(words[end], body):
        end += 1
    return words[start:end]


def _is_subject(tag: str, body: list[str]) -> bool:
    first, second = (word.lower() for word in [*body, ""][:2])
    if tag[1:].lower() in _LABELS or not tag[-1].isalnum():
        return False
    if tag.endswith("'s") or _lacks_subject(body):
        return True
    if body[0].istitle():
        return False
    if first in AUXILIARIES:
        goes_on = second in ("a", "an") or second.endswith("ed")
        marked = body[-1].endswith("?") and not goes_on
        asks = second in SUBJECT_PRONOUNS | {"this", "that"} or marked
        return not asks and not (first in ("did", "does", "do") and second != "not")
    # People's handles are seldom acronyms: "@NASA scientists ...".
    noun = classes(first) <= {"NOUN"} or first.endswith("ing")
    if tag.startswith("#") or (tag.isupper() and noun):
        return first not in LEADS_ON and first not in SUBJECT_PRONOUNS
    forms = verb_forms(first)
    only_verb = "NOUN" not in classes(first) or second in LEADS_ON or second == "this"
    return "VBD" in forms or ("VBZ" in forms and only_verb) or first.endswith("n't")


def _lacks_subject(body: list[str]) -> bool:
    """Whether the words cannot open a sentence, whatever their capitals."""
    first, *rest = (word.lower().rstrip(".,!?") for word in body)
    if not rest or first in AUXILIARIES | {"says"}:
        return False
    if first in PREPOSITIONS:
        return body[0].islower() and not any(verb_forms(word) for word in rest)
    if classes(first) == {"VERB"}:
        return "VBZ" in verb_forms(first)
    # A singular noun before its verb needs an article or an owner: "#Ashby Mayor signed ...".
    bare = first in _OFFICES and verb_forms(rest[0]) & {"VBD", "VBZ"}
    return bool(bare) or first in ("ceo", "founder")


def _is_awaited(tag: str, body: list[str]) -> bool:
    last = body[-1].lower()
    if tag[1:].lower() in _LABELS or not last[-1].isalnum():
        return False
    if last[-1].isdigit():
        counts = len(body) > 1 and body[-2].islower() and not re.fullmatch(r"(?:19|20)\d\d", last)
        return counts and (is_plural(tag[1:].lower()) or tag.lower().endswith("illion"))
    if last in LEADS_ON or last in AUXILIARIES or (last == "via" and tag.endswith(":")):
        return True
    earlier = [word.lower() for word in body[1:-1][-12:]]
    has_verb = any(verb_forms(word) and word not in AUXILIARIES for word in earlier)
    linked = any(word in ("is", "are", "was", "were") for word in earlier)
    return bool(verb_forms(last)) and not has_verb and not linked
