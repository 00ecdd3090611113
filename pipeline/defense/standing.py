"""How much of each reading counts: not what is out of date, overtaken, or said already."""

import datetime as dt
from collections.abc import Sequence

import numpy as np

from pipeline.defense.readings import COPY, Reading
from pipeline.defense.sites import REPUTE, Reliability
from pipeline.models import Stance
from pipeline.models.memo import Floats
from pipeline.text.dates import reach

SIDES = (Stance.REFUTES, Stance.SUPPORTS)
"""The columns of every two-sided array: the case for false, then the case for true."""
UNFIT = (Reliability.SOCIAL, Reliability.SATIRE, Reliability.UNRELIABLE)
"""Sites that may add to a verdict, but never carry one alone or overturn another report."""
_FLEETING = dt.timedelta(days=21)
_AGED = dt.timedelta(days=2 * 365)
_SURELY_CHANGING = 0.8
_LONG_AFTER = dt.timedelta(days=180)
_HINDSIGHT = dt.timedelta(days=30)
_DOUBTFUL = 0.3


def timeliness(
    claim: str, asked: dt.date | None, changing: float, readings: Sequence[Reading]
) -> Floats:
    """For each reading, how far it can speak of the claim's time, 0-1.

    `changing` is the chance that the claim is about a present state.
    """
    window = reach(claim)

    def timely(reading: Reading) -> float:
        report = reading.excerpt.report
        if report.date is None:
            # An undated page says "today" on every day. A file that someone hands over is current.
            fleeting = window and window <= _FLEETING and report.url
            return _DOUBTFUL if fleeting and reading.leaning is Stance.SUPPORTS else 1
        age = asked - report.date if asked else dt.timedelta(0)
        if window and age > window:
            return 0
        return _DOUBTFUL if changing > _SURELY_CHANGING and age > _AGED else 1

    return np.array([timely(reading) for reading in readings], np.float32)


def in_force(
    asked: dt.date | None, changing: float, readings: Sequence[Reading], timely: Floats
) -> Floats:
    """[readings, 2]: the share of each side's stance that time, satire and later reports leave."""
    satire = [reading for reading in readings if reading.reliability is Reliability.SATIRE]
    serious = [not any(same_source(reading, joke) for joke in satire) for reading in readings]
    current = (timely * serious)[:, None]
    credible = _sides(readings) * current * credibility(readings)[:, None]
    later = np.array([[_outranks(b, a, asked, changing) for b in readings] for a in readings])
    overtaken = (later[:, :, None] * credible[None, :, ::-1]).max(1)
    return np.array(current * (1 - overtaken), np.float32)


def credibility(readings: Sequence[Reading]) -> Floats:
    return np.array([r.sound * (r.reliability not in UNFIT) for r in readings], np.float32)


def standing(readings: Sequence[Reading], force: Floats) -> Floats:
    """[readings, 2]: each side's stance in force. A story, or a site, counts once, at its best."""
    found = _sides(readings) * force
    order = np.argsort(-found * (0.5 + credibility(readings)[:, None]), axis=0, kind="stable")
    for side, ranked in enumerate(order.T):
        for place, index in enumerate(ranked):
            if any(same_source(readings[index], readings[other]) for other in ranked[:place]):
                found[index, side] = 0
    return found


def same_source(one: Reading, other: Reading) -> bool:
    site = one.excerpt.site
    return bool(site and site == other.excerpt.site) or bool(one.vector @ other.vector >= COPY)


def _sides(readings: Sequence[Reading]) -> Floats:
    return np.array([reading.stances[list(SIDES)] for reading in readings])


def _outranks(new: Reading, old: Reading, asked: dt.date | None, changing: float) -> float:
    """How far a later report overrides an earlier one that it contradicts, 0-1."""
    before, after = old.excerpt.report.date, new.excerpt.report.date
    if not (before and after and after > before):
        return 0
    # What changed after a claim was made does not undo it.
    if changing > 0.5 and asked and after - asked > _HINDSIGHT:
        return 0
    # A hoax that is revived is newer than its debunk.
    if changing <= 0.5 and REPUTE[new.reliability] < REPUTE[old.reliability]:
        return 0
    # Of a fixed fact, the later report may be a correction, or only another account.
    return 1 if changing > 0.5 or after - before > _LONG_AFTER else 0.6
