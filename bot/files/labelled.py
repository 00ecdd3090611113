"""Batch rows with the right answer beside each, for `eval --file`."""

from collections.abc import Iterator
from pathlib import Path

from bot.files.claims import BadRow, read_batch
from bot.files.dates import DateOrder
from bot.files.rows import STDIN, Row, read_rows
from pipeline.limits import Refused
from pipeline.training.corpora import Example, rating_of
from pipeline.types import Rating

_UNPROVEN = ("unproven", "unverified")


def read_labelled(path: Path, order: DateOrder | None = None) -> Iterator[Example]:
    """One bad row refuses the file, since a score without it would pass for the file's."""
    if path == STDIN:
        raise Refused("The labelled claims must be in a file, not piped in.")
    labelled = read_rows(path, [["claim"], ["label"]], order)
    for row, read in zip(labelled, read_batch(path, order), strict=True):
        try:
            if isinstance(read, BadRow):
                raise Refused(read.error)
            yield Example(str(read.id or row.line), read.claim, read.reports, _rating(row))
        except Refused as error:
            raise Refused(f"{path}: {error}") from None


def _rating(row: Row) -> Rating | None:
    label = row.required("label")
    if (rating := rating_of(label)) is None and label.lower() not in _UNPROVEN:
        raise row.refused('"label" must be true, half, false or unproven')
    return rating
