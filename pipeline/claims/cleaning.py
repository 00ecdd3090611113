"""A chat message without its debris: Markdown, emoji, links, tags and invisible characters."""

import re

from pipeline.claims.lexicon import (
    AUXILIARIES,
    LEADS_ON,
    SUBJECT_PRONOUNS,
    classes,
    verb_forms,
    word_set,
)
from pipeline.claims.links import LINK
from pipeline.defense.passages import plain

_LONGEST_WORD = 80
"""A longer run is not language, and tokenisers take quadratic time over it."""

# Unicode normalisation would otherwise read 2½ as 21/2 and 10² as 102.
_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_POWER = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")
_BLANKS = re.compile("[\u034f\u115f\u1160\u180b-\u180d\u3164\uffa0\ufe00-\ufe0f\u20e3™®]")
_EMOJI = re.compile(
    "[\U0001f000-\U0001faff\u2190-\u21ff\u2300-\u23ff\u2500-\u27bf\u2800-\u28ff\u2900-\u297f"
    "\u2b00-\u2bff‼⁉ℹ\ufffc\ufffd]+"
    r"|<a?:\w{1,40}:\d{1,25}>|(?<![\w:]):[a-z][a-z0-9_+-]{1,40}:(?!\w)"
    r"|(?<!\S)(?:[:;]-?[()DPp/]|<3|xD)(?!\S)"
)
_MASKED_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\(<?https?://[^\s()\[]{0,2000}\)")
_DISCORD_TAG = re.compile(
    r"<(?:@[!&]?|#)\d{1,25}>|<t:\d{1,15}(?::\w)?>|@(?:everyone|here)\b|\bpic\.twitter\.com/\w+"
)
_LINE_MARK = re.compile(
    r"^(?:(?:>{1,3}|#{1,3} |-# |[-*+•·] |[1-9][.)] |\d{1,2}/\d{0,2} (?=[A-Z])|RT @\w+:) ?)+"
)
_CORRECTED_NUMBER = re.compile(r"~~[$€£]?\d[^~]{0,20}~~ (?=[$€£]?\d)")
_MARKUP = re.compile(
    r"```(?:\w{1,12}$)?|`|\|\||~~|\*{2,}|(?<![\d ])\*|\*(?![\d ])|(?<![^\W_])_+|(?<!_)_++(?![^\W_])"
    r"|\\(?=\W)|<>|\(\)|^\*"
)
_THREAD_NUMBER = re.compile(r" (?:\(\d{1,2}/\d{0,2}\)|\d{1,2}/)$|(?<=[.!?]) \d{1,2}/\d{1,2}$")
_TAG = re.compile(r"(?<![\w&@#])(?:#(?=\w{0,60}[^\W\d])|\.?@)(\w+)")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z]|\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|_")
_LABELS = word_set("breaking breakingnews news update urgent viral alert fact facts factcheck psa")
_REPEATED_MARKS = re.compile(r"[!?]{2,}")
_SPACE_BEFORE_MARK = re.compile(r" (?=[,;:!?]|\.(?:$| [^.]))")


def clean_lines(text: str) -> list[str]:
    """The lines that still hold words. A line broken mid-sentence is joined to the next."""
    text = _POWER.sub("^", _FRACTION.sub(" ", _BLANKS.sub("", text)))
    text = plain(_EMOJI.sub(" ", "\n".join(text.splitlines()))).replace("⁄", "/")
    text = _DISCORD_TAG.sub(" ", LINK.sub("", _MASKED_LINK.sub(r"\1", text)))
    lines: list[list[str]] = []
    open_ended = False
    for line in map(_clean, text.split("\n")):
        if not any(character.isalnum() for character in line):
            open_ended = False
            continue
        if open_ended and (line[0].islower() or line[0].isdigit() or _dangles(lines[-1][-1])):
            lines[-1].append(line)
        else:
            lines.append([line])
        open_ended = not line.rstrip("\"')").endswith((".", "!", "?", ":"))
    return [" ".join(pieces) for pieces in lines]


def _dangles(line: str) -> bool:
    last = line.rpartition(" ")[2].lower()
    return last in LEADS_ON or last in AUXILIARIES or last == "not" or last.endswith(("n't", ","))


def _clean(line: str) -> str:
    line = _CORRECTED_NUMBER.sub("", _LINE_MARK.sub("", line.strip()))
    words = [word for word in _MARKUP.sub("", line).split() if len(word) <= _LONGEST_WORD]
    line = _TAG.sub(_spelled_out, " ".join(_without_loose_tags(words)))
    line = _REPEATED_MARKS.sub(lambda marks: "?" if "?" in marks[0] else "!", line)
    return _THREAD_NUMBER.sub("", _SPACE_BEFORE_MARK.sub("", " ".join(line.split())))


def _spelled_out(tag: re.Match[str]) -> str:
    return _WORD_BREAK.sub(" ", re.sub(r"^(?:real|Real|TheReal)(?=[A-Z])", "", tag[1]))


def _without_loose_tags(words: list[str]) -> list[str]:
    """Drop the hashtags and handles at either end that are not part of the sentence."""
    tagged = [bool(_TAG.match(word)) for word in words]
    if all(tagged):
        return []
    start, end = tagged.index(False), len(words) - tagged[::-1].index(False)
    body = words[start:end]
    if start and _is_subject(words[start - 1], body):
        start -= 1
    if end < len(words) and _is_awaited(words[end], body):
        end += 1
    return words[start:end]


def _is_subject(tag: str, body: list[str]) -> bool:
    first, second = (word.lower() for word in [*body, ""][:2])
    if tag[1:].lower() in _LABELS or not tag[-1].isalnum() or body[0].istitle():
        return False
    if first in AUXILIARIES:
        asks = second in SUBJECT_PRONOUNS | {"this", "that"} or body[-1].endswith("?")
        return not asks and not (first in ("did", "does", "do") and second != "not")
    if tag.startswith("#"):
        return first not in LEADS_ON and first not in SUBJECT_PRONOUNS
    forms = verb_forms(first)
    only_verb = "NOUN" not in classes(first) or second in LEADS_ON or first == "says"
    return "VBD" in forms or ("VBZ" in forms and only_verb) or first.endswith("n't")


def _is_awaited(tag: str, body: list[str]) -> bool:
    last = body[-1].lower()
    if tag[1:].lower() in _LABELS or not last.isalpha():
        return False
    if last in LEADS_ON or last in AUXILIARIES:
        return True
    earlier = [word.lower() for word in body[1:-1][-12:]]
    has_verb = any(verb_forms(word) and word not in AUXILIARIES for word in earlier)
    linked = any(word in ("is", "are", "was", "were") for word in earlier)
    return bool(verb_forms(last)) and not has_verb and not linked
