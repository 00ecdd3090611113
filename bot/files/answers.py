"""`check --format csv`: the user's own rows and columns, with the answers added on the right."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from bot import wording
from bot.court.items import Item
from bot.court.types import Card
from bot.files.cells import BYTE_ORDER_MARK, cell, cited, disarmed
from bot.files.rows import Written, column_name
from pipeline.exfake.near import near
from pipeline.types import FactCheck, Judgement, Rating

_ADDED = (
    *("verdict", "rating", "confidence", "basis", "checked_claim", "ruling"),
    *("whats_true", "whats_false", "links", "note", "error"),
)
_SAID = ("place", "speaker", "said", "endorsed")
_SAVED = ("check", "page")
_UNREAD = "unread"
_OURS = "claimcourt_"


class AnswerSheet:
    """It is told of all `rows` at the start, since each line of JSON may have keys of its own."""

    def __init__(self, out: TextIO, rows: Sequence[Written], *, saving: bool = False) -> None:
        self._columns = list(dict.fromkeys(key for row in rows for key in _keys(row)))
        unread = any(row.unread for row in rows)
        self._added = [*_ADDED, *(_SAVED if saving else ()), *([_UNREAD] if unread else [])]
        self._writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
        own = [name for name, _ in self._columns]
        out.write(BYTE_ORDER_MARK)
        self._writer.writerow([*map(_own, own), *_beside(own, self._added)])

    def add(self, row: Written, result: Judgement | str, saved: Card | None = None) -> None:
        """A string is the reason why the row has no answer."""
        own = dict(zip(_keys(row), row.cells, strict=False))
        answer = _answer(result)
        answer |= {"check": saved.id, "page": saved.url} if saved else {}
        added = {name: cell(value) for name, value in answer.items()} | {_UNREAD: _own(row.unread)}
        self._writer.writerow(
            [*(_own(own.get(key, "")) for key in self._columns), *map(added.get, self._added)]
        )


class RundownSheet:
    """A row for each claim of a long text."""

    def __init__(self, out: TextIO, *, saving: bool = False) -> None:
        self._sheet = AnswerSheet(out, [Written(_SAID)], saving=saving)

    def add(self, item: Item, saved: Card | None = None) -> None:
        places = ", ".join(map(str, (item.place, *item.again)))
        cells = places, item.claim.speaker or "", item.said, "yes" if item.endorsed else "no"
        self._sheet.add(Written(_SAID, cells), item.judgement, saved)


def _keys(row: Written) -> Iterator[tuple[str, int]]:
    """Columns with one name, or with none, are told apart by their order."""
    seen: Counter[str] = Counter()
    for name in row.names:
        seen[name] += 1
        yield name, seen[name]


def _beside(own: Iterable[str], added: Iterable[str]) -> Iterator[str]:
    """The user's `verdict` keeps its name, and the one that is added takes a prefix."""
    taken = set(map(column_name, own))
    for name in added:
        free, number = (_OURS + name if name in taken else name), 2
        while free in taken:
            free, number = f"{_OURS}{name}_{number}", number + 1
        yield free


def _own(text: str) -> str:
    """Whole, with its line breaks. What is not UTF-8 is spelled out."""
    spelled = text.encode(errors="backslashreplace").decode()
    return disarmed(text if spelled == text else spelled.replace("\\udc", "\\x"))


def _answer(judgement: Judgement | str) -> dict[str, object]:
    if isinstance(judgement, str):
        return {"error": judgement}
    ruling, lines = judgement.ruling, (*judgement.whats_true, *judgement.whats_false)
    checks = [match.check for match in (ruling, *near(judgement.matches)) if match]
    links = [*(check.url for check in checks), *(line.url for line in lines)]
    # As on a card, only a fact-checker calls anything "Pants on Fire".
    rating = Rating.FALSE if wording.label(judgement) == Rating.FALSE.label else judgement.rating
    return {
        "verdict": judgement.verdict.value,
        "rating": rating and rating.value,
        # With no verdict, a score in a sortable column would be taken for one.
        "confidence": round(judgement.confidence) if judgement.rating else None,
        "basis": judgement.basis.value,
        "checked_claim": judgement.claim,
        "ruling": ruling and f"{wording.basis(judgement)}: {_statement(ruling.check)}",
        "whats_true": " | ".join(map(cited, judgement.whats_true)),
        "whats_false": " | ".join(map(cited, judgement.whats_false)),
        "links": " ".join(dict.fromkeys(filter(None, links))),
        "note": " ".join(filter(None, [judgement.note, wording.failures(judgement)])),
    }


def _statement(check: FactCheck) -> str:
    return wording.statement(check) + (" (paraphrased)" if check.paraphrased else "")
