"""A text's lines without their timestamps and subtitle markup, each with its place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.limits import TEXT_CHARS, require_within
from pipeline.text.plain import pages_of, plain
from pipeline.transcripts.types import Fragment, Place

_TIME = r"\d{1,3}:\d{2}(?::\d{2})?(?:[.,:;]\d{1,3})?"
_CUE_TIME = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,:;]\d{1,3})?"
_CUE = re.compile(
    rf"[\[(]?({_CUE_TIME})(?: ?(?:--?>|—>|→) ?|,(?=\d\d?:)| ?[-–] ?(?=[\d:.,]{{4,12}}(?:[\])]|$)))"
    rf"{_CUE_TIME}[\])]?(?: [a-zXY12]{{2,8}}:[\w%,.-]{{1,20}}){{0,6}} ?"
)
_BRACKETED = re.compile(rf"[\[(]({_TIME})[\])]")
_LEADING = re.compile(rf"({_TIME})(?:$| (?![AaPp]\.?[Mm]\b)(?:[-–—|] )?)")
_AFTER_A_NAME = re.compile(
    rf"([^\W\d_][^:!?\[(]{{0,60}}?(?: \([^()]{{1,40}}\))?)"
    rf"(?::? ?[\[(]({_TIME})[\])] ?(?::|$)|: [\[(]({_TIME})[\])]| (?:[-–•|] )?({_TIME}):?$) ?"
)
_VOICE = re.compile(r"<v(?:\.[\w.]{1,40})? ([^<>]{1,80})>")
_MARKUP = re.compile(
    r"</?(?:[ibuvc]|font|lang|ruby|rt)\b[^<>]{0,80}>|<[\d:.]{5,12}>|\{\\[^{}]{1,40}\}|\*\*|[♪♫]"
)
_ASIDE = re.compile(r"WEBVTT|NOTE\b|STYLE$|REGION$")
_MANY = 3
_ROLLED = 2


def fragments(text: str, by_paragraph: bool = False) -> list[Fragment]:
    """A speaker whom a subtitle or a timestamp names is written as the label ">> Name: ".

    `by_paragraph` is for text taken from a web page or a .docx, whose lines are paragraphs.
    Raises `Refused` where the words alone are past the limit.
    """
    lines = list(_lines(text, by_paragraph))
    cued = any(_CUE.match(line.text) for line in lines)
    found = list(_captions(lines) if cued else _stamped(lines))
    require_within(sum(len(fragment.text) for fragment in found), TEXT_CHARS, "That text")
    return found


def _lines(text: str, by_paragraph: bool) -> Iterator[Fragment]:
    """Those that are not empty."""
    number = paragraph = 0
    single = "\n" not in text.strip() and "\r" not in text.strip()
    for page, written in pages_of(text):
        spaced = True
        for raw in re.split(r"\r\n|[\n\r\u2028\u2029]", written):
            number += 1
            line = plain(_MARKUP.sub("", _VOICE.sub(r">> \1: ", raw)))
            if line:
                paragraph += 1
                place = Place(paragraph=paragraph) if by_paragraph else Place(line=number)
                yield Fragment(line, Place(page=page) if page or single else place, spaced)
            spaced = not raw.strip(" \t")


def _captions(lines: Sequence[Fragment]) -> Iterator[Fragment]:
    time, aside, recent = None, False, list[str]()
    web = lines[0].text.startswith("WEBVTT")
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        if cue := _CUE.match(line.text):
            time, aside, text = _clock(cue[1]), False, line.text[cue.end() :]
        else:
            aside = bool(web and _ASIDE.match(line.text)) if line.spaced else aside
            heads = following and not following.spaced and _CUE.fullmatch(following.text)
            is_id = heads and (line.text.isdecimal() or (line.spaced and " " not in line.text))
            text = "" if aside or is_id else line.text
        # Live and automatic captions roll up: each cue repeats the lines before it.
        rolled = [text] == recent[-1:] or [text, following and following.text] == recent
        if text and not (rolled and " " in text):
            recent = [*recent, text][-_ROLLED:]
            yield Fragment(text, replace(line.place, time=time), captioned=True)


def _stamped(lines: Sequence[Fragment]) -> Iterator[Fragment]:
    """One line that opens with 10:30 is about half past ten. Several are timestamps."""
    leading = [line for line in lines if _LEADING.match(line.text)]
    timed = len(leading) >= _MANY or any(line.text.count(":") > 1 for line in leading)
    # A video's transcript, as it is copied from the page, has a time for every few words.
    captioned = timed and sum(len(line.text) for line in lines) < 120 * len(leading)
    named = sum(bool(_named_at(line.text)) for line in lines) > 1
    time = None
    for line in lines:
        text = line.text
        if stamp := _LEADING.match(text) if timed else None:
            time, text = _clock(stamp[1]), text[stamp.end() :]
        elif (label := _named_at(text)) and (named or not label[4]):
            time = _clock(label[2] or label[3] or label[4])
            text = f">> {label[1]}: {text[label.end() :]}"
        for index, piece in enumerate(_BRACKETED.split(text)):
            if index % 2:
                time = _clock(piece)
            elif piece := piece.strip():
                place = replace(line.place, time=time)
                yield Fragment(piece, place, line.spaced and not index, captioned or index > 0)


def _named_at(text: str) -> re.Match[str] | None:
    """ "Ana Ruiz (12:05):", or "Ana Ruiz  12:05" on a line of its own."""
    found = _AFTER_A_NAME.match(text)
    words = found[1].partition(" (")[0].split() if found else []
    is_name = 0 < len(words) <= 6 and not (words[0].islower() or words[-1].islower())
    return found if is_name else None


def _clock(written: str) -> str:
    units = re.split("[.,;]", written)[0].split(":")[:3]
    seconds = sum(int(unit) * 60**power for power, unit in enumerate(reversed(units)))
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
