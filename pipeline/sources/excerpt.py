"""A long page cut down to what is likeliest to bear on a claim."""

import re
from collections import Counter
from itertools import count

from pipeline.sources.search import keywords

_OPENING = 2
_STEM = 5
_LINE_CHARS = 1_000
_PIECE = re.compile(rf"\S.{{0,{_LINE_CHARS}}}(?:$|[.!?](?= ))|\S.{{0,{_LINE_CHARS}}}")


def excerpt(text: str, claim: str, limit: int) -> str:
    """At most `limit` characters, in the page's order.

    The opening and the last line (the small print) come first, and then the lines that have the
    claim's rarer words, each with the lines that it needs. A document keeps its form feeds, and so
    its page numbers.
    """
    if len(text) <= limit:
        return text
    pages = [
        [piece for line in page.splitlines() for piece in _PIECE.findall(line)]
        for page in text.split("\f", limit // 2)
    ]
    lines, limit = [line for page in pages for line in page], limit - len(pages) + 1
    stems = list(dict.fromkeys(word[:_STEM] for word in keywords(claim)))
    shared = [[stem for stem in stems if stem in line] for line in map(str.lower, lines)]
    counts = Counter(stem for found in shared for stem in found)
    ranked = sorted(range(len(lines)), key=lambda n: -sum(counts[s] ** -0.5 for s in shared[n]))
    ends = [n for n in (*range(_OPENING), len(lines) - 1) if 0 <= n < len(lines)]
    heads = _heads(lines)
    kept: set[int] = set()
    for wanted in (*({n} for n in ends), *({n, *heads[n]} for n in ranked)):
        size = sum(len(lines[n]) + 1 for n in wanted - kept)
        if size <= limit:
            kept |= wanted
            limit -= size
    numbers = count()
    return "\f".join("\n".join(line for line in page if next(numbers) in kept) for page in pages)


def _heads(lines: list[str]) -> list[range]:
    """For each line: a row's caption and header, an item's lead-in, or else the line before."""
    heads, start = [], 0
    for n, line in enumerate(lines):
        mark = line[:2]
        if mark not in ("| ", "- ") or lines[n - 1][:2] != mark:
            start = n
        heads.append(range(max(start - 1, 0), min(start + 2, n) if mark == "| " else start))
    return heads
