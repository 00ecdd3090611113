"""Printed pages as one text: no running heads, and each sentence on the page where it begins."""

import re
from collections import Counter
from collections.abc import Sequence

from pipeline.limits import DOCUMENT_PAGES, REPORT_CHARS
from pipeline.sources.documents.types import BadFile

_EDGE = 2
_FULL_LINE = 50
_FOLIO = re.compile(r"[-–— ]{0,3}(?:page )?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?[-–— ]{0,3}", re.I)
_NUMBER = re.compile(r"\d{1,4}")
_FINISHED = re.compile(r"[.!?:|][\"'”’)\]]{0,2}$")
_SENTENCE_END = re.compile(r"(?<![A-Z])(?<!\b[A-Z][a-z])[.!?][\"'”’)\]]{0,2}(?=\s|$)")
_LABEL = re.compile(r"[A-Z][\w .'-]{0,40}: ")


def require_short(pages: int = 0, characters: int = 0) -> None:
    if pages > DOCUMENT_PAGES:
        raise BadFile(f"it has {pages:,} pages; the limit is {DOCUMENT_PAGES:,}")
    if characters > REPORT_CHARS:
        raise BadFile(f"its text is longer than the limit of {REPORT_CHARS:,} characters")


def without_running_heads(pages: Sequence[str]) -> list[str]:
    """Page numbers go. A line that tops or ends most pages stays only where it first appears."""
    lined = [[line for line in page.splitlines() if line.strip()] for page in pages]
    marks = [_edge_marks(lines, number) for number, lines in enumerate(lined)]
    counts = Counter(mark for page in marks for mark in set().union(*page.values()))
    running = {mark for mark, count in counts.items() if count > max(1, len(pages) / 3)}
    seen: set[str] = set()
    kept = []
    for lines, page in zip(lined, marks, strict=True):
        dropped = {n for n, own in page.items() if own & seen}
        dropped |= {n for n, own in page.items() if own & running and _is_inside(lines, n)}
        seen |= running & set().union(*page.values())
        kept.append("\n".join(line for n, line in enumerate(lines) if n not in dropped))
    return kept


def _edge_marks(lines: list[str], page: int) -> dict[int, set[str]]:
    """What each line at the top or foot would share with its like on other pages."""
    marks = {}
    for n in {*range(len(lines))[:_EDGE], *range(len(lines))[-_EDGE:]}:
        line = lines[n].strip()[:200]
        numbers = [] if _FINISHED.search(line) else _NUMBER.finditer(line)
        counted = (f"{line[: m.start()]}<{int(m[0]) - page}>{line[m.end() :]}" for m in numbers)
        marks[n] = {line, *counted}
    return marks


def _is_inside(lines: list[str], n: int) -> bool:
    """Whether even its first appearance is in the way: a bare number, or a foot in mid-sentence."""
    foot = n >= max(_EDGE, len(lines) - _EDGE) and not _FINISHED.search(lines[n].strip())
    return foot or bool(_FOLIO.fullmatch(lines[n].strip()))


def joined(pages: Sequence[str]) -> str:
    """With a form feed after each page, as `pdftotext` writes it."""
    texts = [page.strip() for page in pages]
    for n in range(1, len(texts)):
        last, following = texts[n - 1].rpartition("\n")[2], texts[n]
        runs_on = following[:1].islower() or len(last) >= _FULL_LINE
        if not (last and runs_on) or _FINISHED.search(last) or _LABEL.match(following):
            continue
        if end := _SENTENCE_END.search(following, 0, 600):
            texts[n - 1] += " " + " ".join(following[: end.end()].split())
            texts[n] = following[end.end() :].lstrip()
    return "".join(f"{text}\n\f" for text in texts)
