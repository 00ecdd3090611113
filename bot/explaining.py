"""The answer to "why?", "source?" or "what about the other side?", from a stored check alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot import wording
from bot.court.types import Card
from pipeline.conversation.types import Intent
from pipeline.exfake.near import near, told
from pipeline.types import Bearing, FactCheck, Judgement, Line, Passage, Relation, Verdict, site_of

_WHY, SOURCES = "Why", "Sources"
_ROLES = {
    Bearing.SUPPORTS: "Supports",
    Bearing.PARTLY: "Partly supports",
    Bearing.REFUTES: "Contradicts",
    Bearing.RELAYS: "Only repeats",
}
_FOR = (Bearing.SUPPORTS, Bearing.PARTLY, Bearing.RELAYS)
_AGAINST = (Bearing.REFUTES, Bearing.PARTLY)


class Point(NamedTuple):
    role: str
    """What the line is to the claim, and why it counts for less if it does."""
    line: Line


class Explanation(NamedTuple):
    card: Card
    heading: str
    lead: str
    points: tuple[Point, ...] = ()

    @property
    def restates(self) -> bool:
        """Whether the lead only says again who decided, as the card's first line does."""
        return self.heading == _WHY and bool(self.card.override or self.card.judgement.ruling)


def explanation(card: Card, intent: Intent) -> Explanation:
    heading, explain = {
        Intent.WHY: (_WHY, _why),
        Intent.SOURCE: (SOURCES, _sources),
        Intent.OTHER_SIDE: ("The other side", _other_side),
    }[intent]
    override = card.override
    if override and (override.rating is None or intent is Intent.WHY):
        given = Line(override.reason, override.source, source=site_of(override.source))
        did = f"rated this {override.rating.label}" if override.rating else "withdrew this verdict"
        lead = f"{wording.who(override).capitalize()} {did}."
        return Explanation(card, heading, lead, (Point("Their reason", given),))
    lead, points = explain(card.judgement)
    if override and override.source and intent is Intent.SOURCE:
        given = Line(override.reason, override.source, source=site_of(override.source))
        lead = f"{wording.who(override).capitalize()} decided this, on the first of these."
        points.insert(0, Point("Their source", given))
    elif override:
        lead = f"{wording.who(override).capitalize()} decided this. Here is what I had found."
    lead = " ".join(filter(None, [lead, wording.failures(card.judgement)]))
    return Explanation(card, heading, lead, tuple(points))


def _why(judgement: Judgement) -> tuple[str, list[Point]]:
    points = _cited(judgement)
    if ruling := judgement.ruling:
        what = "the opposite" if ruling.relation is Relation.DENIES else "the same claim"
        return f"{wording.rated(ruling.check, what)}.", [*points, _rated(ruling.check)]
    lead = " ".join(filter(None, [wording.note(judgement), _tally(judgement.passages)]))
    if judgement.rating is None:
        lead += " Unverified does not mean false."
        points += [*_uncited(judgement.passages, points), *_related(judgement)]
    return lead.strip() or "These lines decided it.", points


def _sources(judgement: Judgement) -> tuple[str, list[Point]]:
    ruling = [_rated(judgement.ruling.check)] if judgement.ruling else []
    official = [Point("Official post", line) for line in judgement.official]
    found = [*ruling, *_cited(judgement), *official, *_uncited(judgement.passages, [])]
    distinct: dict[str, Point] = {}
    for point in found:
        distinct.setdefault(point.line.url or point.line.source, point)
    lead = f"I relied on {wording.counted(len(distinct), 'source')}."
    if not distinct:
        lead = "I found no source that bears on this claim."
    elif judgement.rating is None:
        lead = "What I found does not settle it."
    elif not ruling:
        lead = f"I weighed {wording.counted(len(distinct), 'source')}."
    return lead, [*distinct.values(), *_related(judgement)]


def _other_side(judgement: Judgement) -> tuple[str, list[Point]]:
    if judgement.verdict not in (Verdict.TRUE, Verdict.FALSE):
        points = _cited(judgement)
        points += _uncited(judgement.passages, points)
        lead = "Neither side won outright." if points else "I found nothing on either side."
        return lead, points
    false = judgement.verdict is Verdict.FALSE
    lines, stances = (judgement.whats_true, _FOR) if false else (judgement.whats_false, _AGAINST)
    points = [Point(_ROLES[stances[0]], line) for line in lines]
    opposed = [passage for passage in judgement.passages if passage.stance in stances]
    points += _uncited(opposed, _cited(judgement))
    does = "supports" if false else "contradicts"
    if ruling := judgement.ruling:
        points += _related(judgement)
        if not points:
            said = f"I have nothing from {ruling.check.publisher}'s ruling that {does} the claim."
            return f"{said} With a ruling, I weigh no other reports.", []
    if not points:
        return f"Nothing that I read {does} the claim.", []
    return f"This is what I found {'for' if false else 'against'} the claim.", points


def _cited(judgement: Judgement) -> list[Point]:
    """The card's lines, the stronger side first."""
    return [Point(side.heading, line) for side in wording.sides(judgement) for line in side.lines]


def _uncited(passages: Sequence[Passage], cited: Iterable[Point]) -> list[Point]:
    shown = {point.line.url or point.line.source for point in cited}
    return [
        Point(_ROLES[each.stance] + (f" ({each.caveat})" if each.caveat else ""), each.line)
        for stance in _ROLES
        for each in passages
        if each.stance is stance and (each.line.url or each.line.source) not in shown
    ]


def _tally(passages: Iterable[Passage]) -> str:
    """For example, "Of the passages that I read, 3 contradict it and 1 only repeats it"."""
    counts = Counter(passage.stance for passage in passages)
    parts = [
        f"{count} {_ROLES[stance].lower().removesuffix('s' if count > 1 else '')} it"
        for stance, count in counts.most_common()
        if stance in _ROLES
    ]
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    return f"Of the passages that I read, {listed}." if parts else ""


def _rated(check: FactCheck) -> Point:
    line = Line(check.statement, check.url, check.published, check.publisher)
    return Point("The rated statement" + (" (paraphrased)" if check.paraphrased else ""), line)


def _related(judgement: Judgement) -> Iterator[Point]:
    for match in near(judgement.matches):
        line = _rated(match.check).line
        mark = " (paraphrased)" if match.check.paraphrased else ""
        text = f"{told(match)}: {wording.statement(match.check)}{mark} {wording.caveat(match)}"
        yield Point("Another fact-check", replace(line, text=text.strip()))
