"""The readings behind an estimate, as passages that a person can look through."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from pipeline.defense.excerpts import Excerpt
from pipeline.defense.readings import Reading
from pipeline.defense.sites import Reliability
from pipeline.text.layout import is_finished
from pipeline.types import Bearing, Line, Passage

_CAVEATS = {
    Reliability.SATIRE: "satire",
    Reliability.SOCIAL: "anyone can post there",
    Reliability.UNRELIABLE: "the site is rated unreliable",
    Reliability.CONTESTED: "the site's reliability is contested",
}
_UNTIMELY = "too old, or undated, to say what is so now"


def passages_of(
    readings: Sequence[Reading], timely: Iterable[float] | None = None
) -> tuple[Passage, ...]:
    """`timely` is how far each reading can speak of the claim's time."""
    return tuple(
        Passage(
            replace(_first_line(reading.excerpt), text=_quoted(reading.excerpt)),
            Bearing[reading.stance.name],
            reading.excerpt.title or None,
            _CAVEATS.get(reading.reliability) or (_UNTIMELY if share < 1 else None),
        )
        for reading, share in zip(
            readings, [1.0] * len(readings) if timely is None else timely, strict=True
        )
    )


def _first_line(excerpt: Excerpt) -> Line:
    return excerpt.line(excerpt.kept[0] if excerpt.kept else None)


def _quoted(excerpt: Excerpt) -> str:
    """The sentences that were read, with an ellipsis wherever something is left out."""
    if not excerpt.kept:
        return excerpt.title
    first, last = (excerpt.sentences[excerpt.kept[end]] for end in (0, -1))
    text = "… " * first.cut_start + first.text
    for before, index in pairwise(excerpt.kept):
        previous, sentence = excerpt.sentences[before], excerpt.sentences[index]
        joined = index == before + 1 and is_finished(previous.text) and not sentence.cut_start
        text += (" " if joined else " … ") + sentence.text
    return text + " …" * last.cut_end
