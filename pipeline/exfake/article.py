"""The parts of a fact-check's text that its publisher set apart under a heading."""

import re
from dataclasses import dataclass

from pipeline.exfake.statements import undoubled, words
from pipeline.limits import TEXT_CHARS
from pipeline.text.plain import plain, without_long_runs

_HEADINGS = {
    "our ruling": "ruling",
    "our rating": "ruling",
    "our conclusion": "ruling",
    "politifact ruling": "ruling",
    "politifact rating": "ruling",
    "politifact conclusion": "ruling",
    "if your time is short": "summary",
    "whats true": "true",
    "whats false": "false",
    "whats undetermined": "undetermined",
    "see the sources for this fact check": "body",
    "origin": "body",
}
_LONGEST_HEADING = 40
_BULLET = re.compile(r"[-•*] ")
_SUMMARY_POINTS = 3
# A scraped PolitiFact page carries a box on another claim, which ends at its byline.
_BOX, _BYLINE, _BOX_LINES = "Featured Fact-check", re.compile(r"By .{1,200} • "), 6


@dataclass(frozen=True, slots=True)
class Article:
    """Each part as its paragraphs, and empty where the text has no such heading."""

    true: list[str]
    false: list[str]
    """Snopes's "What's True" and "What's False"."""
    ruling: list[str]
    summary: list[str]
    """PolitiFact's "Our ruling" and "If Your Time is short"."""
    paragraphs: list[str]
    """All of it."""


def article_of(text: str) -> Article:
    parts: dict[str, list[str]] = {}
    paragraphs, part = [], parts.setdefault("body", [])
    for line in _lines(text):
        heading, _, rest = line.partition(":")
        if len(heading) <= _LONGEST_HEADING and (name := _HEADINGS.get(" ".join(words(heading)))):
            part = parts[name] = []
            line = rest.strip()
        if line:
            part.append(line)
            paragraphs.append(line)
    # The article may run on under these headings with none of its own.
    true, false, summary = (parts.get(name, []) for name in ("true", "false", "summary"))
    if len(summary) > _SUMMARY_POINTS + 1:
        summary = summary[: _SUMMARY_POINTS - 1]
    return Article(true[:1], false[:1], parts.get("ruling", []), summary, paragraphs)


def _lines(text: str) -> list[str]:
    """Without bullets, bare links and boxes."""
    kept: list[str] = []
    text = without_long_runs(undoubled(plain(text[:TEXT_CHARS])))
    for line in map(str.strip, text.splitlines()):
        if _BYLINE.match(line) and _BOX in (last := kept[-_BOX_LINES:]):
            del kept[last.index(_BOX) - len(last) :]
        elif line and (" " in line or "://" not in line):
            kept.append(line[2:] if _BULLET.match(line) else line)
    return kept
