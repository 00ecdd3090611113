"""Every sentence of a text, put together again from wrapped lines and captions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from pipeline.claims.lexicon import LEADS_ON
from pipeline.claims.sentences import split
from pipeline.limits import CLAIM_CHARS, SENTENCES, require_within
from pipeline.models import Models
from pipeline.text.layout import is_finished
from pipeline.text.plain import without_long_runs
from pipeline.transcripts.cues import fragments
from pipeline.transcripts.turns import turns
from pipeline.transcripts.types import Fragment, Utterance

_FULL_LINE = 45
_RUN_ON = 300
"""Characters without a comma or a stop, past which a text is taken to have no punctuation."""
_PIECE = re.compile(r"\S{1,300}(?: \S{1,300}){0,9}")
_PAUSE = re.compile(r"[,;:.!?] ")
_ITEM = re.compile(r"(?:[-*•▪◦‣]|\d{1,2}[.)]|#{1,6}) ")
_DOTS = re.compile(r"^(?:\.{3} ?)(?=[a-z])")


def utterances(text: str, by_paragraph: bool, models: Models) -> list[Utterance]:
    """Raises `Refused` where there are more than can be checked."""
    lines = fragments(text, by_paragraph)
    wrapped = _is_wrapped([line.text for line in lines])
    found = [
        Utterance(said, fragment.place, turn.speaker, number, partial)
        for number, turn in enumerate(turns(lines))
        for block in _blocks(turn.fragments, wrapped and not by_paragraph)
        for said, fragment, partial in _sentences(block, models)
        if any(character.isalpha() for character in said)
    ]
    require_within(len(found), SENTENCES, "That text", "sentences")
    return [replace(u, place=replace(u.place, sentence=n)) for n, u in enumerate(found, 1)]


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether some line ends in mid-sentence: before a small letter, or for want of room."""
    width = max([_FULL_LINE, *map(len, lines)])
    return any(
        after[0].islower() or len(line) + len(after.partition(" ")[0]) >= width
        for line, after in pairwise(lines)
        if not is_finished(line)
    )


def _blocks(said: Sequence[Fragment], wrapped: bool) -> list[list[Fragment]]:
    """Runs of fragments that no heading, item or paragraph break interrupts."""
    blocks: list[list[Fragment]] = []
    for fragment in said:
        if not blocks or not _runs_on(blocks[-1][-1], fragment, wrapped):
            item = _ITEM.match(fragment.text)
            blocks.append([replace(fragment, text=fragment.text[item.end() if item else 0 :])])
            continue
        last, text = blocks[-1][-1], _DOTS.sub("", fragment.text)
        # Subtitles mark with dots that a sentence goes on in the next.
        if last.captioned and text[0].islower():
            blocks[-1][-1] = replace(last, text=last.text.removesuffix("..."))
        blocks[-1].append(replace(fragment, text=text))
    return blocks


def _runs_on(before: Fragment, fragment: Fragment, wrapped: bool) -> bool:
    if fragment.captioned or (fragment.text[0].islower() and not is_finished(before.text)):
        return True
    if fragment.spaced or _ITEM.match(fragment.text) or before.text.endswith("|"):
        return False
    dangles = before.text.endswith(",") or before.text.rpartition(" ")[2] in LEADS_ON
    return dangles or is_finished(before.text) or (wrapped and len(before.text) >= _FULL_LINE)


def _sentences(block: Sequence[Fragment], models: Models) -> Iterator[tuple[str, Fragment, bool]]:
    """Each with the fragment in which it begins, and whether it is only a piece of a run."""
    texts = [without_long_runs(fragment.text) for fragment in block]
    text, starts = " ".join(texts), list(accumulate((len(t) + 1 for t in texts), initial=0))
    position = 0
    for sentence in split(text, models):
        position = text.index(sentence, position)
        unbroken = max(map(len, _PAUSE.split(sentence))) > _RUN_ON
        unstopped = len(block) > 3 and block[0].captioned and not re.search(r"[.!?]", text)
        partial = unbroken or unstopped or len(sentence) > CLAIM_CHARS
        pieces = [(m.start(), m[0]) for m in _PIECE.finditer(sentence)] if partial else []
        for offset, piece in pieces or [(0, sentence)]:
            yield piece, block[bisect_right(starts, position + offset) - 1], partial
        position += len(sentence)
