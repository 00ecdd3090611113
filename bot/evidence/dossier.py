"""A claim's reports from one look to the next: which are weighed, and what is stored of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pipeline.limits import REPORT_CHARS, REPORTS
from pipeline.sources.excerpt import excerpt
from pipeline.sources.results import address
from pipeline.types import Report

_STORED_CHARS = 4_000


def within_limits(reports: Iterable[Report]) -> tuple[Report, ...]:
    """The first that fit."""
    kept, room = [], REPORT_CHARS
    for report in reports:
        if len(report.text) <= room:
            kept.append(report)
            room -= len(report.text)
    return tuple(kept[:REPORTS])


def updated(fresh: Sequence[Report], earlier: Sequence[Report]) -> tuple[Report, ...]:
    """Earlier reports stay, so that a source that is down takes nothing back.

    A newer copy replaces the earlier one, which may have been corrected, but a snippet (one line)
    never replaces a page.
    """
    seen = {address(report.url) for report in fresh if report.url}
    reread = {address(report.url) for report in fresh if report.url and "\n" in report.text}
    kept = (r for r in earlier if address(r.url) not in (reread if "\n" in r.text else seen))
    distinct: dict[tuple[str | None, str | None, str], Report] = {}
    for report in (*fresh, *kept):
        distinct.setdefault((report.url, report.title, report.text), report)
    return within_limits(distinct.values())


def abridged(reports: Sequence[Report], claim: str) -> tuple[Report, ...]:
    """What is stored, and compared at the next look: a page's news ticker is then no news."""
    return tuple(replace(r, text=excerpt(r.text, claim, _STORED_CHARS)) for r in reports)
