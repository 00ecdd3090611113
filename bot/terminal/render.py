"""Answers as a terminal shows them. Pure; whatever other people wrote goes through `printable`."""

import datetime as dt
import textwrap
from collections.abc import Iterable
from itertools import groupby

from bot import wording
from bot.court.types import (
    Answer,
    Card,
    Cause,
    Grounds,
    History,
    NewRuling,
    Outcome,
    Override,
    Status,
    Update,
)
from bot.explaining import Explanation
from pipeline.exfake.labels import WHOLE
from pipeline.exfake.near import near, told
from pipeline.text.printing import printable
from pipeline.types import FactCheck, Judgement, Line, Verdict

WIDTH = 96
_MARGIN = 15
_WAS = {Verdict.TRUE: "true", Verdict.HALF: "half true", Verdict.FALSE: "false"}
_ROLES = {"fact-check": "Fact-check", "official": "Official", "for": "For", "against": "Against"}


def outcome_text(outcome: Outcome) -> str:
    judgements = map(judgement_text, outcome.judgements)
    return _paragraphs([_read(outcome.read), *judgements, _passage(outcome.quote)])


def answer_text(answer: Answer, now: dt.datetime) -> str:
    cards = (card_text(card, now) for card in answer.cards)
    return _paragraphs([_read(answer.read), *cards, wrapped(answer.note), _passage(answer.quote)])


def judgement_text(judgement: Judgement) -> str:
    return _with_confidence(judgement, wording.confidence(judgement))


def brief_text(judgement: Judgement) -> str:
    """For a long list, where an answer with nothing to cite leaves out its two empty sides."""
    if judgement.whats_true or judgement.whats_false or judgement.rating:
        return judgement_text(judgement).replace("\n\n", "\n")
    notes = " ".join(filter(None, [wording.note(judgement), wording.failures(judgement)]))
    head = [printable(wording.headline(judgement)), wrapped(wording.quotation(judgement.claim))]
    return _lines([*head, _near(judgement), wrapped(notes)])


def _with_confidence(judgement: Judgement, confidence: str) -> str:
    headline = printable(wording.headline(judgement))
    if judgement.verdict is Verdict.NO_CLAIM:
        return _lines([headline, wrapped(judgement.note)])
    sides = [_entry(side.heading, _citing(side.lines)) for side in wording.sides(judgement)]
    notes = " ".join(filter(None, [wording.note(judgement), wording.failures(judgement)]))
    head = _lines([headline, wrapped(wording.quotation(judgement.claim))])
    closing = _entry("Confidence", [confidence]) if confidence else ""
    body = [*sides, _ruling(judgement)]
    body.insert(len(body) if judgement.rating else 0, _near(judgement))
    return _paragraphs([head, _lines(body), wrapped(notes), closing])


def card_text(card: Card, now: dt.datetime) -> str:
    if card.override:
        return _overruled(card, card.override)
    looks = [(look.time, look.confidence if look.rating else None) for look in card.timeline]
    coming = f"in {wording.span(card.next_look - now)}" if card.next_look else None
    timeline = wording.timeline(looks, coming) if looks else wording.confidence(card.judgement)
    return f"#{card.id} {_with_confidence(card.judgement, timeline)}"


def update_text(update: Update, now: dt.datetime) -> str:
    card = update.card
    if not update.changed:
        return wrapped(f"Looked again at #{card.id}, same verdict: {summary(card.judgement)}")
    if update.correction:
        news = f"Correction: #{card.id} was called {_WAS[update.previous.verdict]}."
    elif update.cause is Cause.RULING:
        news = f"Update: a fact-checker has ruled on #{card.id}."
    elif update.cause is Cause.MODERATOR:
        news = f"Update: a person has acted on #{card.id}."
    else:
        news = f"Update: the evidence on #{card.id} was weighed again."
    return _lines([news, card_text(card, now)])


def explanation_text(answer: Explanation) -> str:
    card = answer.card
    head = [_titled(card, f"{answer.heading}: "), wrapped(answer.lead)]
    points = (
        _lines([printable(role), *(wrapped(text, 2) for text in _citing(p.line for p in alike))])
        for role, alike in groupby(answer.points, lambda point: point.role)
    )
    return _paragraphs([*head, _lines(points)])


def review_text(
    card: Card,
    lines: Iterable[Line],
    struck: Iterable[Line],
    disputes: Iterable[tuple[str, str | None]],
) -> str:
    """What an editor needs before acting. `disputes` are each one's reason and source."""
    entries = [
        *(_entry(f"Line {number}", _citing([line])) for number, line in enumerate(lines, 1)),
        *(_entry("Struck", [line.url or _cited(line)]) for line in struck),
        *(_entry("Disputed", [reason, source or ""]) for reason, source in disputes),
        _entry("Approved", ["Yes." if card.approved else "No, so it has no ClaimReview."]),
    ]
    decision = _decision(card.override) if card.override else ""
    return _paragraphs([_titled(card), _lines([decision, *entries])])


def found_text(checks: Iterable[Card], rulings: Iterable[FactCheck] = ()) -> str:
    rows = [f"#{card.id} {summary(card.judgement)}" for card in checks]
    return _lines([*rows, *(_entry("Ruling", _rated(each)) for each in rulings)])


def ruling_text(ruling: NewRuling) -> str:
    return _lines([wrapped(f"On {ruling.subject}:"), _entry("New ruling", _rated(ruling.check))])


def summary(judgement: Judgement) -> str:
    return printable(f"{wording.label(judgement)} · {wording.shorten(judgement.claim, 70)}")


def grounds_text(grounds: Grounds) -> str:
    """The scores, and each trusted text with its decisive words between asterisks."""
    scores = grounds.card.judgement.scores
    named = {"fact-checks": scores.fact, "official accounts": scores.entity}
    named |= {"reports": scores.evidence, "source": scores.source}
    shown = " · ".join(f"{name} {score:.0f}" for name, score in named.items())
    entries = [_entry("Scores", [f"{shown} (50 is neutral)"])]
    for exhibit in grounds.exhibits:
        text = _cited(exhibit.line)
        for start, end in sorted(exhibit.decisive, reverse=True):
            text = f"{text[:start]}*{text[start:end]}*{text[end:]}"
        entries.append(_entry(_ROLES[exhibit.role], [text, exhibit.line.url or ""]))
    return _lines(entries)


def history_text(history: History) -> str:
    noun = "rated statement" if history.kind == "figure" else "checked post"
    count = wording.counted(history.overall.count, noun)
    head = f"{history.name}: legitimacy {history.overall.score:.0f} of 100, from {count}."
    if history.start:
        head += f" {wording.starting_score(history.start)}"
    topics = [f"{name} {each.score:.0f} ({each.count})" for name, each in history.topics.items()]
    latest = [
        f"{wording.day(entry.time.date())} · {entry.confidence:.0f} · {entry.claim}"
        for entry in history.entries[-5:]
    ]
    details = [_entry("By topic", [" · ".join(topics)]), _entry("Latest", latest)]
    return _lines([wrapped(head), *(details if latest else [])])


def status_text(status: Status) -> str:
    queue = f"{status.waiting} of {status.capacity}{', paused' if status.paused else ''}"
    sources = [
        f"{source.name}: "
        + (f"answered {source.last_success:%Y-%m-%d %H:%M} UTC" if source.last_success else "never")
        + (f"; {source.last_error}" if source.last_error else "")
        for source in status.sources
    ]
    entries = {
        "Trouble": [status.trouble] if status.trouble else [],
        "Queue": [queue],
        "Open claims": [f"{status.open_claims:,}"],
        "Unsent": [f"{status.unsent:,}"],
        "Rulings": [f"{status.rulings:,}"],
        "Sources": sources,
        "Platforms": list(status.notes),
    }
    return _lines(_entry(heading, texts) for heading, texts in entries.items() if texts)


def _titled(card: Card, opening: str = "") -> str:
    head = printable(f"#{card.id} {opening}{wording.title(card)}")
    return _lines([head, wrapped(wording.quotation(card.judgement.claim))])


def _overruled(card: Card, override: Override) -> str:
    sides = [_entry(side.heading, _citing(side.lines)) for side in wording.sides(card.judgement)]
    found = _lines(["The evidence, as the bot found it:", *sides]) if override.rating else ""
    return _paragraphs([_titled(card), _decision(override), found])


def _decision(override: Override) -> str:
    when = f"{wording.day(override.time.date())}{wording.scope(override)}"
    return _entry("Reason", [f"{override.reason} [{when}]", override.source or ""])


def _passage(line: Line | None) -> str:
    return _entry("Passage", _citing([line])) if line else ""


def _ruling(judgement: Judgement) -> str:
    """The statement that was rated, so that the reader can see whether it is the same claim."""
    ruling, lines = judgement.ruling, (*judgement.whats_true, *judgement.whats_false)
    if not ruling or any(ruling.check.statement in line.text for line in lines):
        return ""
    return _entry("Ruling", _rated(ruling.check, "the statement"))


def _near(judgement: Judgement) -> str:
    texts = [
        text
        for match in near(judgement.matches)
        for text in (
            f"{told(match, longest=WHOLE)}: {_statement(match.check)} {wording.caveat(match)}",
            match.check.url,
        )
    ]
    return _entry(wording.near_heading(judgement), texts) if texts else ""


def _rated(check: FactCheck, what: str = "this") -> list[str]:
    return [f"{wording.rated(check, what, WHOLE)}: {_statement(check)}", check.url]


def _statement(check: FactCheck) -> str:
    return wording.statement(check) + (" (paraphrased)" if check.paraphrased else "")


def _citing(lines: Iterable[Line]) -> list[str]:
    """Neighbouring lines from one page share its link."""
    return [
        text
        for url, together in groupby(lines, lambda line: line.url)
        for text in (*map(_cited, together), url)
        if text
    ]


def _cited(line: Line) -> str:
    source = [line.source, wording.locator(line)]
    cited = ", ".join(filter(None, [*source, "summarised" if line.generated else ""]))
    return f"{line.text} [{cited}]" if cited else line.text


def _read(text: str | None) -> str:
    if text is None:
        return ""
    return _entry("Text read", [wording.shorten(text, 800), "The picture itself was not verified."])


def _entry(heading: str, texts: list[str]) -> str:
    body = _lines(wrapped(text, _MARGIN) for text in texts or [wording.NO_SUPPORT])
    return heading.ljust(_MARGIN) + body[_MARGIN:]


def wrapped(text: str | None, margin: int = 0) -> str:
    """Links stay whole, so that they can be clicked."""
    return textwrap.fill(
        printable(text or ""),
        WIDTH,
        initial_indent=" " * margin,
        subsequent_indent=" " * margin,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _lines(parts: Iterable[str]) -> str:
    return "\n".join(filter(None, parts))


def _paragraphs(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))
