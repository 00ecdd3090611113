"""What a struck line takes out of a claim's evidence: the whole source that it quotes."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pipeline.claims.links import same_page
from pipeline.types import FactCheck, Judgement, Line, Post, Report
from storage.cases import Subject

Source = TypeVar("Source", Report, FactCheck, Post)


def lines_of(judgement: Judgement) -> list[Line]:
    """The lines that can be struck: each one cited, and the ruling that decided."""
    lines = [*judgement.whats_true, *judgement.whats_false, *judgement.official]
    if (ruling := judgement.ruling) and all(line.url != ruling.check.url for line in lines):
        check = ruling.check
        lines.insert(0, Line(check.statement, check.url, check.published, check.publisher))
    return list(dict.fromkeys(lines))


def quotes(line: Line, source: Report | FactCheck | Post) -> bool:
    """A supplied report may have no address, and is then known by its name and its words."""
    if line.url or source.url:
        return bool(line.url and source.url and same_page(line.url, source.url))
    title = (source.title or "") if isinstance(source, Report) else ""
    return line.source.startswith(title) and _words(line.text) <= _words(f"{title} {source.text}")


def admitted(subject: Subject, sources: Iterable[Source]) -> tuple[Source, ...]:
    lines = subject.strikes.lines if subject.strikes else ()
    return tuple(each for each in sources if not any(quotes(line, each) for line in lines))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
