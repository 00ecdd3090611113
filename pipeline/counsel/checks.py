"""What the model says of each passage, checked against the passage and the built-in reader."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pipeline.counsel.prompt import MOST_QUOTES, Question, pieces
from pipeline.counsel.reply import Reply
from pipeline.defense.readings import Reading, read_each
from pipeline.models import Models, Stance
from pipeline.text.plain import plain

PLAUSIBLE = 0.1
"""The least chance that the built-in reader must give a stance, for the model's word to stand."""
_LEAST_WORDS = 3
_WORD = re.compile(r"[^\W_]+")
_CERTAIN = np.eye(len(Stance), dtype=np.float32)


class Checked(NamedTuple):
    readings: list[Reading]
    """One for each passage read, and a second for one that is quoted on both sides."""
    quoted: list[Reading]
    """Those whose quote and stance are verified. Only these may be cited."""


def checked(asked: Question, reply: Reply, models: Models) -> Checked:
    """The built-in reader reads again whatever either of the two takes to bear on the claim."""
    claim = asked.claim.text
    passages = {
        number: passage
        for number, passage in enumerate(asked.passages, 1)
        if passage.report in asked.weighed or reply.stance(number) is not Stance.UNRELATED
    }
    readings = read_each(claim, list(passages.values()), models, asked.preferred)
    found, quoted = [], []
    for number, reading in zip(passages, readings, strict=True):
        verified = list(_verified(claim, number, reading, reply))
        quoted += verified
        found += verified or [_restated(reading, reply.stance(number))]
    return Checked(found, quoted)


def _verified(claim: str, number: int, reading: Reading, reply: Reply) -> Iterator[Reading]:
    stance = reply.stance(number)
    for side, case in ((Stance.REFUTES, reply.against), (Stance.SUPPORTS, reply.towards)):
        quotes = [each.quote for each in case.quotes[:MOST_QUOTES] if each.passage == number]
        if not quotes or stance not in (side, Stance.PARTLY) or not _may_take(reading, side):
            continue
        texts = [reading.excerpt.title, *pieces(reading.excerpt, claim)]
        if (piece := located(quotes[0], texts)) is not None:
            proof = np.eye(len(reading.proof), dtype=np.float32)[piece]
            yield replace(reading, stances=_CERTAIN[side], proof=proof)


def _may_take(reading: Reading, side: Stance) -> bool:
    chance = reading.stances[side] + reading.stances[Stance.PARTLY]
    return reading.stance is not Stance.RELAYS and bool(chance >= PLAUSIBLE)


def _restated(reading: Reading, stance: Stance) -> Reading:
    plausible = reading.stances[stance] >= PLAUSIBLE
    return replace(reading, stances=_CERTAIN[stance]) if plausible else reading


def located(quote: str, texts: Sequence[str]) -> int | None:
    """Which text holds most of the quote; None unless they hold it word for word."""
    wanted = _words(quote)
    words = [(word, place) for place, text in enumerate(texts) for word in _words(text)]
    for start in range(len(words) if len(wanted) >= _LEAST_WORDS else 0):
        run = words[start : start + len(wanted)]
        if [word for word, _ in run] == wanted:
            return int(np.bincount([place for _, place in run]).argmax())
    return None


def _words(text: str) -> list[str]:
    return _WORD.findall(plain(text).casefold())
