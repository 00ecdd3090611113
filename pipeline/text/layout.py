"""A report as sentences: wrapped lines joined, and rows and items kept with their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from spacy.lang.en import English

from pipeline.text.languages import ends_in_ordinal
from pipeline.text.plain import pages_of, plain

LONGEST = 420
"""Characters in a sentence. A longer run without a full stop is cut into several."""
_HEADING_WORDS = 12
_MOST_COLUMNS = 12
_MOST_GROWTH = 20
"""Each row repeats the header. A first line that would swell a table more than this is none."""

_RULE = re.compile(r"[-=_*|:+ ]+")
_BULLET = re.compile(r"(?:[-*•▪◦‣]|\d{1,2}[.)]) ")
_MARKUP = re.compile(r"\[(?:\d{1,3}|[a-z]|edit|citation needed)\]|\*\*|^#{1,6} ")
_BRACKETED_STOP = re.compile(r"\[([.,'])\]")
_DATELINE = re.compile(
    r"^(?:\w{3,9}\.? \d{1,2}, \d{4}|\d{1,2} (?:hours?|days?) ago) ?[-—–·.]{1,3} "
)
_ELLIPSIS = re.compile(r"\.{3,}")
_STOP = re.compile(r"[.!?][\"')\]]{0,2} (?=[\"'(]{0,2}[^\W_a-z])")
_INITIALS = re.compile(r"(?:[A-Za-z]\.){1,4}|No\.|Sgt\.|Lt\.|Col\.|Capt\.")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    lead: int | None = None
    """For a row or an item, the position of its table's caption or its list's lead-in."""
    cut_start: bool = False
    cut_end: bool = False
    """An ellipsis or the length limit stood there, so the sentence is incomplete."""
    page: int | None = None


def sentences(text: str) -> list[Sentence]:
    found: list[Sentence] = []
    for page, written in pages_of(text):
        for listed, group in groupby(_blocks(written), key=lambda block: block[0]):
            lead = len(found) - 1 if listed and found else None
            for _, block in group:
                found += (replace(sentence, lead=lead, page=page) for sentence in _split(block))
    return found


def is_finished(text: str) -> bool:
    return text.rstrip("\"')] ").endswith((".", "!", "?"))


def _blocks(text: str) -> Iterator[tuple[bool, str]]:
    """Each paragraph, row or item, and whether it belongs to a table or a list."""
    rows = (_cells(line) for line in text.splitlines())
    for is_table, group in groupby((row for row in rows if row), key=lambda row: len(row) > 1):
        lines = list(group)
        if is_table and _has_header(lines):
            yield from ((True, _row(lines[0], cells)) for cells in lines[1:])
        else:
            yield from _unwrapped([" | ".join(cells) for cells in lines])


def _cells(line: str) -> list[str]:
    """One cell for a line of prose, and none for a rule."""
    line = plain(line.strip().replace("\t", "|"))
    if _RULE.fullmatch(line):
        return []
    line = _BRACKETED_STOP.sub(r"\1", _MARKUP.sub("", line)).replace('""', '"')
    return [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]


def _has_header(rows: list[list[str]]) -> bool:
    sizes = [sum(len(cell) + 1 for cell in cells) for cells in rows]
    return len(rows) > 1 and sizes[0] * len(rows) <= _MOST_GROWTH * sum(sizes)


def _row(header: list[str], cells: list[str]) -> str:
    # A header with an empty corner has lost it with the line's leading space.
    names = [""] * (len(cells) - len(header)) + header
    named = (": ".join(filter(None, pair)) for pair in zip(names, cells, strict=False) if pair[1])
    return "; ".join(list(named)[:_MOST_COLUMNS]).rstrip(".") + "."


def _unwrapped(lines: list[str]) -> Iterator[tuple[bool, str]]:
    width = max(map(len, lines))
    blocks: list[tuple[bool, list[str]]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        in_list = bool(before and blocks[-1][0])
        bullet = _BULLET.match(line)
        if bullet and (in_list or line.startswith(("1.", "1)")) or not line[0].isdigit()):
            blocks.append((True, [line[bullet.end() :]]))
        elif before and line and _runs_on(before, line, width, in_list):
            blocks[-1][1].append(
                line if before[-2:-1].isalpha() and before[-1] == "-" else f" {line}"
            )
        elif line:
            blocks.append((False, [line]))
    return ((listed, "".join(pieces)) for listed, pieces in blocks)


def _runs_on(before: str, line: str, width: int, in_list: bool) -> bool:
    """Whether the break between two lines is only a wrap, and not a heading's or an item's."""
    if line[0].islower():
        return True
    words = before.split()
    if is_finished(before):
        return _is_abbreviation(words[-1])
    was_full = len(before) + 1 + len(line.split()[0]) > width
    dangles = before.endswith((",", ";")) or words[-1] in English.Defaults.stop_words
    return dangles or (not in_list and (was_full or len(words) > _HEADING_WORDS))


def _split(block: str) -> Iterator[Sentence]:
    runs = [run.strip() for run in _ELLIPSIS.split(_DATELINE.sub("", block))]
    for index, run in enumerate(runs):
        pieces = [piece for sentence in _at_stops(run) for piece in _bounded(sentence)]
        for place, piece in enumerate(pieces):
            last = place == len(pieces) - 1
            cut_start = bool(index or place) and piece[0].islower()
            cut_end = not is_finished(piece) and (not last or index < len(runs) - 1)
            yield Sentence(piece, None, cut_start, cut_end)


def _at_stops(text: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(text):
        ending = text[max(stop.start() - 12, 0) : stop.end() - 1]
        if not (_is_abbreviation(ending.rpartition(" ")[2]) or ends_in_ordinal(ending)):
            yield text[start : stop.end() - 1]
            start = stop.end()
    yield text[start:]


def _is_abbreviation(word: str) -> bool:
    word = word.lstrip("\"'(")
    known = English.Defaults.tokenizer_exceptions
    return word.endswith(".") and (word in known or bool(_INITIALS.fullmatch(word)))


def _bounded(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        piece = text[start : start + LONGEST]
        if len(text) - start > LONGEST:
            piece = piece.rpartition(" ")[0] or piece
        start += len(piece)
        if any(character.isalnum() for character in piece):
            yield piece.strip()
