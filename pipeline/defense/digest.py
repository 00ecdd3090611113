"""The sentences that carry each side, read once more side by side.

A passage's other sentences distract the reader, and a claim may rest on two pages together.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pipeline.defense.extraction import Record
from pipeline.defense.readings import Reading
from pipeline.defense.standing import SIDES, credibility
from pipeline.models import Models, Pair, Stance
from pipeline.models.memo import Floats

_MOST_SENTENCES = 4
_MOST_CHARS = 560
_FAINT = 0.08
"""A sentence is left out where it is worth less than this share of the best."""
_CREDIBLE = 0.5


def digested(claim: str, record: Record, models: Models) -> Record:
    """With its digest, unless it has only snippets, rumours and doubtful sources."""
    if not (taken := _taken(record.readings, record.force)):
        return record
    shares = np.bincount([number for number, _ in taken], [*taken.values()], len(record.readings))
    [stances] = models.stances([_pair(claim, record.readings, list(taken))]).probabilities
    digest = np.outer(shares / shares.sum(), stances[list(SIDES)])
    return replace(record, digest=digest.astype(np.float32))


def _taken(readings: Sequence[Reading], force: Floats) -> dict[tuple[int, int], float]:
    """The worth of each sentence that is taken, by its reading's position and its own."""
    worths: dict[tuple[int, int], float] = {}
    trusted = credibility(readings)[:, None] * force >= _CREDIBLE
    for number, reading in enumerate(readings):
        # Cut from its page, a rumour or a joke would read as the page's own word.
        if reading.leaning is Stance.RELAYS or reading.excerpt.is_snippet:
            continue
        if trusted[number, SIDES.index(reading.leaning)]:
            kept = reading.excerpt.kept
            proof = reading.proof[1 : len(kept) + 1]
            bearing = 1 - reading.stances[Stance.UNRELATED] - reading.stances[Stance.RELAYS]
            for index, share in zip(kept, proof / max(proof.sum(), 1e-6), strict=True):
                worths[number, index] = float(share * bearing)
    taken: dict[tuple[int, int], float] = {}
    texts: set[str] = set()
    for (number, index), worth in sorted(worths.items(), key=lambda item: -item[1]):
        text = readings[number].excerpt.sentences[index].text
        if text in texts:
            continue
        full = len(taken) == _MOST_SENTENCES or sum(map(len, [*texts, text])) > _MOST_CHARS
        if full or worth <= _FAINT * max(worths.values()):
            break
        taken[number, index] = worth
        texts.add(text)
    return taken


def _pair(claim: str, readings: Sequence[Reading], places: Sequence[tuple[int, int]]) -> Pair:
    pieces: list[str] = []
    for number in sorted({number for number, _ in places}):
        excerpt = readings[number].excerpt
        own = [index for other, index in places if other == number]
        leads = {excerpt.sentences[index].lead for index in own}
        kept = tuple(index for index in excerpt.kept if index in own or index in leads)
        pieces += replace(excerpt, kept=kept).pair(claim)[0]
    return (pieces[0], *filter(None, pieces[1:])), claim
