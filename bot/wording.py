"""The phrases of an answer that every platform shares, as plain text."""

import datetime as dt
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.court.items import Item
from bot.court.types import Card, Decision, Override, Start
from pipeline.exfake import labels
from pipeline.exfake.near import disagree, is_exact, near, summary
from pipeline.exfake.statements import undoubled, unquoted, words
from pipeline.types import Basis, FactCheck, Judgement, Line, Match, Rating, Relation, Verdict

NO_SUPPORT = "Nothing found."
SCALE = "0 = false, 100 = true"
"""Goes with every confidence, or a flat Earth's 10 would read as "10% sure of the verdict"."""
_INNER_QUOTES = str.maketrans('"“”', "'‘’")
_SENTENCE_END = re.compile(
    r"(?<![A-Z])(?<!\b[A-Z][a-z])(?<!\b[A-Z][a-z]{2})[.!?][\"”’)]?(?= [\"“A-Z])"
)
_WORD_END = re.compile(r"\w(?=\W* )")


class Side(NamedTuple):
    heading: str
    lines: tuple[Line, ...]


def day(date: dt.date) -> str:
    return f"{date.day} {date:%b %Y}"


def locator(line: Line) -> str:
    """The rest of a citation, after its source: "p. 3, 2 Mar 2026"."""
    page = f"p. {line.page}" if line.page else ""
    return ", ".join(filter(None, [page, day(line.date) if line.date else ""]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(delay: dt.timedelta) -> str:
    minutes = max(1, round(delay.total_seconds() / 60))
    if minutes < 60:
        return f"{minutes} min"
    hours = round(minutes / 60)
    return f"{hours} h" if hours < 48 else f"{round(hours / 24)} days"


def label(judgement: Judgement) -> str:
    """The verdict in a word or two.

    "Pants on Fire" calls someone a liar, so it is shown only where a fact-checker said it.
    """
    if judgement.rating is None:
        return "No claim to check" if judgement.verdict is Verdict.NO_CLAIM else "Unverified"
    ruling = judgement.ruling
    said = ruling and ruling.relation is Relation.SAME and ruling.check.rating is Rating.PANTS_FIRE
    if judgement.rating is Rating.PANTS_FIRE and not said:
        return Rating.FALSE.label
    return judgement.rating.label


def rated(check: FactCheck, what: str = "this", longest: int = labels.BRIEF) -> str:
    """For example, "PolitiFact rated this False on 3 May 2024"."""
    when = f" on {day(check.published)}" if check.published else ""
    return labels.rated(check, what, longest) + when


def near_heading(judgement: Judgement) -> str:
    """What the fact-checks shown beside an answer are to it."""
    if judgement.ruling or disagree(near(judgement.matches)):
        return "Rulings differ"
    return "Related"


def caveat(match: Match) -> str:
    """Why a fact-check is no verdict on the claim; empty where its label says that itself."""
    if match.obstacle:
        return f"But {match.obstacle}."
    return "" if is_exact(match) else "That is not a ruling on this claim."


def note(judgement: Judgement) -> str:
    """The note, for an answer that shows its fact-checks in full."""
    return (judgement.note or "").removeprefix(summary(judgement.matches)).strip()


def basis(judgement: Judgement) -> str:
    """Where the verdict comes from, so that an estimate is never taken for a ruling."""
    if judgement.rating is None:
        return f"no verdict{_reader(judgement)}"
    if ruling := judgement.ruling:
        return rated(ruling.check, "the opposite" if ruling.relation is Relation.DENIES else "this")
    if judgement.basis is Basis.FACT_CHECK:
        return "from a published fact-check"
    return f"estimate from {counted(max(judgement.sources, 1), 'source')}{_reader(judgement)}"


def _reader(judgement: Judgement) -> str:
    """Names the language model that decided. The built-in reader goes without saying."""
    return f", read by {shorten(judgement.model.rpartition('/')[2], 32)}" if judgement.model else ""


def headline(judgement: Judgement) -> str:
    """The first line of an answer."""
    if judgement.verdict is Verdict.NO_CLAIM:
        return label(judgement)
    return f"{label(judgement)} · {basis(judgement)}"


def who(word: Override | Decision) -> str:
    return "an editor" if word.editor else "a moderator"


def title(card: Card) -> str:
    """The first line of a stored check, which a person may have overruled."""
    if card.override is None:
        return headline(card.judgement)
    if card.override.rating is None:
        return f"Verdict withdrawn by {who(card.override)}"
    return f"{card.override.rating.label} · corrected by {who(card.override)}"


def scope(override: Override) -> str:
    """Says so where the person saw another wording than the reader does."""
    return ", on this claim in other words" if override.origin else ""


def confidence(judgement: Judgement) -> str:
    """The score with its scale; empty with no verdict, where it would be taken for one."""
    return f"{judgement.confidence:.0f} ({SCALE})" if judgement.rating else ""


def quotation(text: str, fit: Callable[[str], str] = str) -> str:
    """Someone's words in one pair of quotation marks. `fit` shortens or escapes them."""
    return f"“{fit(unquoted(text).translate(_INNER_QUOTES))}”"


def statement(check: FactCheck, fit: Callable[[str], str] = str) -> str:
    """A rated statement. Where its publisher marked which words were spoken, those marks stand."""
    text = unquoted(check.statement)
    marked = text != text.translate(_INNER_QUOTES)
    return fit(text) if check.paraphrased or marked else quotation(text, fit)


def sides(judgement: Judgement) -> tuple[Side, Side]:
    """Both headings, the stronger first."""
    true = _side("What's true", judgement.whats_true)
    false = _side("What's false", judgement.whats_false)
    if judgement.verdict in (Verdict.TRUE, Verdict.FALSE):
        leans_false = judgement.verdict is Verdict.FALSE
    else:
        leans_false = bool(false.lines) and not true.lines
    return (false, true) if leans_false else (true, false)


def _side(heading: str, lines: Sequence[Line]) -> Side:
    return Side(heading, tuple(replace(line, text=undoubled(line.text)) for line in lines))


def failures(judgement: Judgement) -> str:
    """Which sources did not answer; empty if all did."""
    return f"Could not reach: {', '.join(judgement.failed)}." if judgement.failed else ""


def timeline(looks: Sequence[tuple[dt.datetime, float | None]], next_look: str | None) -> str:
    """For example, "44 at first → 58 after 1 h → next look in 23 h (0 = false, 100 = true)".

    Each look is its time and its confidence, or None where it gave no verdict. `next_look` is
    the platform's way of saying when, such as "in 23 h".
    """
    start = "now" if len(looks) == 1 else "at first"
    parts = [
        ("Unverified" if score is None else f"{score:.0f}")
        + (f" after {span(time - looks[0][0])}" if index else f" {start}")
        for index, (time, score) in enumerate(looks)
    ]
    if len(parts) > 5:
        parts[1:-3] = ["…"]
    scale = f" ({SCALE})" if any(score is not None for _, score in looks) else ""
    return " → ".join([*parts, f"next look {next_look}"] if next_look else parts) + scale


def whereabouts(item: Item) -> str:
    """For example, "12:31 · Ana Ruiz"."""
    return " · ".join(filter(None, [str(item.place), item.claim.speaker]))


def in_context(item: Item) -> str:
    """What a reader must know before quoting the answer against its speaker."""
    ruling, reworded = item.judgement.ruling, words(item.said) != words(item.judgement.claim)
    rated_speaker = ruling and ruling.check.speaker
    parts = [
        reworded and f"As said: {quotation(item.said)}",
        not item.endorsed and "The speaker asks about this, passes it on or rejects it.",
        rated_speaker != item.claim.speaker
        and rated_speaker
        and f"Rated as said by {rated_speaker}.",
        item.again and f"Repeated at {', '.join(map(str, item.again[:10]))}.",
    ]
    return " ".join(part for part in parts if isinstance(part, str))


def tally(answers: Sequence[Judgement], sentences: int) -> str:
    """For example, "14 claims in 212 sentences: 5 with a ruling, 3 estimated, 6 unverified."."""
    found = f"{counted(len(answers), 'claim')} in {counted(sentences, 'sentence')}"
    decided = [answer for answer in answers if answer.rating]
    ruled = sum(answer.basis is Basis.FACT_CHECK for answer in decided)
    counts = ruled, len(decided) - ruled, len(answers) - len(decided)
    kinds = "{} with a ruling, {} estimated, {} unverified".format(*counts)
    return f"{found}: {kinds}." if answers else f"{found}."


def starting_score(start: Start) -> str:
    """Where a site's legitimacy starts, and on whose word."""
    return f"It starts at {start.score:.0f} because {start.reason}, and its checks move it."


def shorten(text: str, limit: int, size: Callable[[str], int] = len) -> str:
    """The longest start of `text` whose `size` is within `limit`.

    It ends at a sentence if one fits, else at a word, and "…" shows that something was left out.
    """
    if len(text) <= limit and size(text) <= limit:
        return text
    head = text[: max(limit, 0) + 2]
    for ends, mark in (
        ([end.end() for end in _SENTENCE_END.finditer(head)], " …"),
        ([end.end() for end in _WORD_END.finditer(head)], "…"),
        (range(len(head)), "…"),
    ):
        fitting = bisect_right(ends, limit, key=lambda end: size(text[:end] + mark))
        if fitting:
            return text[: ends[fitting - 1]] + mark
    return ""
