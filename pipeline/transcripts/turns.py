"""Who speaks: the labels of a transcript, told from words that merely end in a colon."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from pipeline.transcripts.types import Fragment, Turn

_WORD = r"(?:[A-ZÀ-ÞĀ-ž][\w.'-]{0,24}|de|del|la|van|von|der|bin|al-\w{1,20}|of|the|\d{1,2})"
_NAME = rf"(?P<name>[A-ZÀ-ÞĀ-ž][\w.'-]{{0,24}}(?: {_WORD}){{0,6}})"
_ROLE = r"(?:, [A-Z][^:!?]{0,120}+| ?[(\[][^:()\[\]]{1,50}[)\]]){0,3}"
_MARK = r"(?:>{2,3} ?|[-–—] ?)"
_LABEL = re.compile(rf"{_MARK}?{_NAME}{_ROLE} ?:(?: |$|(?=[A-Z\"]))")
_ANNOUNCED = re.compile(r">{2,3} ?(?P<name>[^:.!?]{1,60}):(?: |$)")
_RECORD = re.compile(
    r"(?P<name>(?:Mr|Mrs|Ms|Miss)\.? (?:Mc)?[A-Z][A-Z' -]{2,30})(?: of [\w ]{4,20})?\. "
)
_QUESTION = re.compile(r"(?P<name>Q)\.? (?=[A-Z(\[])")
_BRACKETS = re.compile(rf"{_MARK}?\[{_NAME}\]:? ")
_ROW = re.compile(rf"\| (?:[\d:]{{4,8}} \| )?{_NAME}:? \| (?=[^|]{{1,5000}}[.!?\"] \|$)")
_ALONE = re.compile(rf"{_NAME}(?<![.])$")
_UNNAMED = re.compile(r">{2,3} ?|[-–—] ?(?=[A-Z])")
_MID_LINE = re.compile(
    rf"(?<=[^>\s]) (?=>>)|(?<=[a-z)\]%\d][.!?])\"? (?={_NAME}: )".replace("?P<name>", "?:")
)
_DIRECTION = re.compile(
    r"[(\[] ?(?:\w{1,12}[ ,]{1,2}){0,3}(?:applause|applaud|laugh|cheer|cross ?talk|inaudible|"
    r"indiscernible|unintelligible|music|boo(?:s|ing)|chant|pause|silence|noise|commercial break|"
    r"video ?(?:clip|tape)|off-mi[ck])[\w ,.-]{0,30}[)\]]",
    re.I,
)
_HEADINGS = frozenset(
    "note update updated source sources fact facts myth claim verdict breaking read more related "  # noqa: SIM905
    "also see photo image video watch first second third finally remember look listen date time "
    "location venue title subject transcript summary background example quote participants "
    "moderators speakers published editor's correction warning truth bottom line number one two "
    "three step point part chapter section table figure item result results problem solution the "
    "plan goal reason well now so again translation spoiler".split()
)
_TITLES = frozenset(
    "mr mrs ms dr sen senator rep gov governor mayor president vice secretary".split()  # noqa: SIM905
)


class _Style(Enum):
    SURE = auto()
    """A subtitle, a timestamp or an official record marks it as a speaker."""
    OPENS = auto()
    """It opens a line, and a colon follows."""
    SET_APART = auto()
    """In brackets, a table's cell or a line of its own, as a heading might be."""
    INSIDE = auto()


@dataclass(frozen=True, slots=True)
class _Label:
    name: str
    style: _Style
    end: int


def turns(lines: Sequence[Fragment]) -> list[Turn]:
    """Without the labels, and without stage directions such as "(Applause.)"."""
    pieces = [piece for line in lines for piece in _pieces(line)]
    labels = _believed([label for _, label in pieces], [piece for piece, _ in pieces])
    names = {label.name for label in labels if label}
    found: list[tuple[str | None, list[Fragment]]] = [(None, [])]
    for (piece, _), label in zip(pieces, labels, strict=True):
        text = piece.text
        if label:
            speaker, text = _fullest(label.name, names), text[label.end :].removesuffix(" |")
            # Some subtitles name the speaker again in every caption.
            if speaker != found[-1][0]:
                found.append((speaker, []))
        elif (mark := _UNNAMED.match(text)) and (piece.captioned or text[0] == ">"):
            text = text[mark.end() :]
            found.append((None, []))
        if text.strip():
            found[-1][1].append(replace(piece, text=text.strip()))
    return [Turn(speaker, tuple(said)) for speaker, said in found if said]


def _pieces(line: Fragment) -> Iterator[tuple[Fragment, _Label | None]]:
    """A line, cut wherever another speaker may begin."""
    text = " ".join(_DIRECTION.sub(" ", line.text).split())
    for index, piece in enumerate(_MID_LINE.split(text) if text else []):
        label = _label(piece)
        if label and index and label.style is _Style.OPENS:
            label = replace(label, style=_Style.INSIDE)
        yield replace(line, text=piece, spaced=line.spaced and not index), label


def _label(text: str) -> _Label | None:
    for pattern, style in (
        (_LABEL, _Style.SURE if text.startswith(">>") else _Style.OPENS),
        (_RECORD, _Style.SURE),
        (_QUESTION, _Style.OPENS),
        (_BRACKETS, _Style.SET_APART),
        (_ROW, _Style.SET_APART),
        (_ALONE, _Style.SET_APART),
    ):
        if found := pattern.match(text):
            is_heading = set(found["name"].lower().split()) <= _HEADINGS | {*map(str, range(100))}
            return None if is_heading else _Label(found["name"], style, found.end())
    # A meeting's subtitles give the name as its owner typed it.
    found = _ANNOUNCED.match(text)
    named = found and len(found["name"].split()) <= 3
    return _Label(found["name"], _Style.SURE, found.end()) if found and named else None


def _believed(labels: Sequence[_Label | None], pieces: Sequence[Fragment]) -> list[_Label | None]:
    """An article's one "Reuters:" would otherwise be the speaker of all that follows it."""
    found = [label for label in labels if label]
    counts = Counter(label.name for label in found)
    shouted = sum(piece.text.isupper() for piece in pieces) > len(pieces) / 2
    colons = [label for label in found if label.style is not _Style.SET_APART]
    apart = Counter(label.name for label in found if label.style is _Style.SET_APART)
    opening = any(label in colons for label in labels[:3])
    talk = opening or any(counts[label.name] > 1 for label in colons)
    # Headings seldom recur, and a conversation has at least two sides.
    takes_turns = not colons and len(apart) > 1 and max(apart.values()) > 1

    def is_speaker(label: _Label) -> bool:
        capitals = label.name.isupper() and not shouted
        if label.style is _Style.SET_APART:
            return takes_turns
        if label.style is _Style.INSIDE:
            return talk and (capitals or counts[label.name] > 1 or len(pieces) == len(colons))
        return label.style is _Style.SURE or talk or (capitals and len(colons) > 1)

    return [label if label and is_speaker(label) else None for label in labels]


def _fullest(name: str, names: Collection[str]) -> str:
    """ "RUIZ" is the "ANA RUIZ" who was introduced, unless there are two of them."""
    own = _bare(name)
    fuller = {
        other
        for other in (names if len(own) == 1 else ())
        if len(_bare(other)) > 1 and _bare(other)[-1] == own[0]
    }
    name = next(iter(fuller)) if len(fuller) == 1 else name
    return " ".join(word.title() if word.isupper() else word for word in name.split())


def _bare(name: str) -> list[str]:
    return [word for word in name.lower().replace(".", " ").split() if word not in _TITLES]
