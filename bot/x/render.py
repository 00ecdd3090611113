"""Verdicts as X shows them. Pure, and light to import."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot import wording
from bot.court.types import Card, Cause, History, Update
from bot.explaining import SOURCES, Explanation
from bot.x.text import LIMIT, defused, is_link, weight
from pipeline.exfake import labels
from pipeline.exfake.near import disagree, is_exact, near, told
from pipeline.types import Judgement, Line, Match, Verdict

ROOM = LIMIT - len(" (999)")
"""X refuses a text that it has seen, so the sender may have to number a reply."""
_INVITATION = "Reply “follow” for updates."
_SEE = "See the source."
_LEAST = 24
"""A quotation shorter than this says nothing."""
_NEGATION = re.compile(r"\b(?:not?|never|false\w*|den(?:y|ie[sd])|but|however)\b|n[’']t\b", re.I)


def reply_text(
    judgement: Judgement,
    *,
    screenshot: bool = False,
    several: bool = False,
    page: str | None = None,
) -> str:
    """Verdict, both sides and the best source, within X's limit; the confidence if it fits.

    The claim is quoted where the reader could not tell what was checked: it was read from a
    `screenshot`, or is one of `several`. The link to its `page` comes beside the source's, which
    outlasts it.
    """
    if judgement.verdict is Verdict.NO_CLAIM:
        return note_text(judgement.note or f"{wording.label(judgement)}.")
    head = [_line(wording.headline(judgement), 130)]
    if screenshot or several:
        head.append(_claim(judgement, 60 if screenshot else 70))
    if screenshot:
        head[-1] += " (picture not verified)"
    source, failed = _source(judgement), _line(wording.failures(judgement), 40)
    if page and is_link(page):
        source = [*source, page]
    reserved = [*_sides(replace(judgement, whats_true=(), whats_false=()), ROOM), *source]
    if judgement.rating:
        exact = [match for match in near(judgement.matches) if is_exact(match)]
        head += _near(exact, _left(head + reserved) - 2 * _LEAST)
    elif shown := _near(near(judgement.matches), _left([*head, *reserved, failed])):
        head += filter(None, [*shown, failed])
    else:
        why = " ".join(filter(None, (wording.failures(judgement), wording.note(judgement))))
        head += filter(None, [_line(why, _left(head) - 100)])
    lines = head + _sides(judgement, _left(head + source))
    closing = []
    if not judgement.ruling and _left([*lines, _INVITATION, *source]) >= 0:
        closing.append(_INVITATION)
    score = f"Confidence {wording.confidence(judgement)}"
    if judgement.rating and _left([*lines, score, *closing, *source]) >= 0:
        lines.append(score)
    return "\n".join(lines + closing + source)


def card_reply(card: Card, *, screenshot: bool = False, several: bool = False) -> str:
    """A stored check's reply. Under a person's decision, their reason stands for the sides."""
    if not (override := card.override):
        return reply_text(card.judgement, screenshot=screenshot, several=several, page=card.url)
    head = [wording.title(card), _claim(card.judgement, 70)]
    links = [url for url in (override.source, card.url) if url and _citable(url)]
    return "\n".join([*head, _quote(override.reason, _left([*head, "", *links])), *links])


def explanation_text(answer: Explanation) -> str:
    """The verdict, what there is to say, and one quotation or as many as three sources."""
    head, points = [_line(wording.title(answer.card), 130)], answer.points
    urls = [line.url for _, line in points if line.url and _citable(line.url)]
    page = [url for url in [answer.card.url] if url and is_link(url)]
    if answer.heading == SOURCES and urls:
        links = [*dict.fromkeys(urls)][:3] + page
        return "\n".join([*head, _line(answer.lead, _left([*head, "", *links])), *links])
    links = [url for url in urls[:1] if url == points[0].line.url] + page
    if not (points and answer.restates):
        head.append(_line(answer.lead, _left([*head, "", *links]) - (100 if points else 0)))
    for role, line in points[:1]:
        said = f"{_line(role, 50)}: "
        quoted = _quote(line.text, _left([*head, said, *links]))
        head += [said + quoted] if _left([*head, said + quoted, *links]) >= 0 else []
    return "\n".join(filter(None, [*head, *links]))


def passage_text(line: Line) -> str:
    """The answer to an open question."""
    head = "The closest passage that I found. I have not checked it."
    source = line.url if line.url and _citable(line.url) else _line(line.source, 40)
    quoted = wording.quotation(line.text, lambda text: _quote(text, _left([head, "“”", source])))
    return "\n".join([head, quoted, source])


def is_quote(url: str) -> bool:
    """A link to a post would be a quote, which notifies its author and which X refuses."""
    return bool(re.match(r"https?://(?:\w+\.)?(?:x|twitter)\.com/.*/status", url, re.IGNORECASE))


def note_text(note: str) -> str:
    """A reply that has no verdict, such as "Could not read that link"."""
    return _line(note, ROOM) or "No claim to check."


def post_text(update: Update) -> str:
    """A later look, for the bot's own timeline, where the claim is not in sight."""
    judgement = update.card.judgement
    head = f"{_news(update)}: {wording.title(update.card)}"
    source = _source(judgement)
    if override := update.card.override:
        source = [url for url in [override.source] if url and _citable(url)]
    return "\n".join([_line(head, 140), _claim(judgement, 100), *source])


def update_text(update: Update) -> str:
    return f"{_news(update)}.\n\n{card_text(update.card)}"


def card_text(card: Card) -> str:
    """The whole card, for a direct message."""
    judgement = card.judgement
    parts = [f"{_line(wording.title(card), 200)}\n{_claim(judgement, 500)}"]
    if card.override:
        parts.append(f"A person reviewed this verdict: {_line(card.override.reason, 300)}")
    parts += [_pointer(match, 700) for match in near(judgement.matches)]
    for side in wording.sides(judgement):
        cited = [_cited(line) for line in side.lines[:3]] or [wording.NO_SUPPORT]
        parts.append("\n".join([side.heading, *cited]))
    looks = [(look.time, look.confidence if look.rating else None) for look in card.timeline]
    last = card.timeline[-1].time if card.timeline else card.asked
    coming = f"in {wording.span(card.next_look - last)}" if card.next_look else None
    timeline = wording.timeline(looks, coming)
    parts += [
        _line(f"{wording.note(judgement)} {wording.failures(judgement)}", 500),
        f"Confidence: {timeline}" if judgement.rating and looks else timeline,
        "Send “stop” to hear no more.",
    ]
    return "\n\n".join(filter(None, parts))


def history_text(history: History) -> str:
    """A person's own legitimacy history, for a direct message."""
    if not history.kept:
        return "No history is kept for you. Send “join” to start one."
    posts = wording.counted(history.overall.count, "checked post")
    lines = [f"Your legitimacy is {history.overall.score:.0f} of 100, from {posts}."]
    lines += [f"{_line(name, 40)}: {s.score:.0f}" for name, s in history.topics.items()]
    lines += [
        f"{wording.day(entry.time.date())} · {entry.confidence:.0f} · {_line(entry.claim, 120)}"
        for entry in history.entries[-10:]
    ]
    return "\n".join([*lines, "Only you can see this. Send “leave” to erase it."])


def _news(update: Update) -> str:
    if update.correction:
        before = update.previous.rating
        # The label of an estimate is never "Pants on Fire", and the earlier basis is not known.
        was = before.label.replace("Pants on Fire", "False") if before else "Unverified"
        return f"Correction (was {was})"
    if update.cause is Cause.RULING:
        return "A fact-checker has ruled"
    return "Update" if update.changed else "Looked again, same verdict"


def _near(matches: Sequence[Match], room: int) -> list[str]:
    """Both rulings if they differ and fit, else the nearest. Empty if there is room for none."""
    if disagree(matches):
        first, second = (_pointer(match, room // 2) for match in matches)
        both = [[first, second]] if first and second else []
        both.append([" ".join(filter(None, ["Rulings differ.", *map(_link, matches)]))])
        return next((lines for lines in both if weight("\n".join(lines)) < room), [])
    return [line for match in matches[:1] if (line := _pointer(match, room))]


def _pointer(match: Match, room: int) -> str:
    """A fact-check that settles nothing. Only an exact one's label shows without its statement."""
    check, link = match.check, _link(match)
    said = _line(told(match, dated=bool(match.obstacle) and is_exact(match)), 200)
    but = _line(wording.caveat(match), 200) if is_exact(match) else ""
    mark = " (paraphrase)" if check.paraphrased else ""
    spare = room - weight(f"{said}: “”{mark} {but} {link}\n")
    quoted = wording.statement(check, lambda text: _quote(text, spare)) + mark
    choices = [] if _SEE in quoted else [[f"{said}:", quoted, but, link]]
    if is_exact(match):
        choices.append([f"{said}.", but, link])
    choices.append([f"{_line(check.publisher, 40)} has a related fact-check.", link])
    lines = (" ".join(filter(None, parts)) for parts in choices)
    return next((line for line in lines if weight(line) < room), "")


def _link(match: Match) -> str:
    return match.check.url if _citable(match.check.url) else ""


def _sides(judgement: Judgement, room: int) -> list[str]:
    """Both headings with a sentence each. The weaker side may take two fifths of the room."""
    stronger, weaker = wording.sides(judgement)
    headings = [f"{side.heading}: " for side in (stronger, weaker)]
    room -= sum(weight(f"{heading}\n") for heading in headings)
    first, second = (_gist(side, judgement) for side in (stronger, weaker))
    second = _quote(second, max(room * 2 // 5, room - weight(_line(first, room))))
    first = _quote(first, room - weight(second))
    fits = weight(first) + weight(second) <= room
    return [headings[0] + first, headings[1] + second] if fits else []


def _gist(side: wording.Side, judgement: Judgement) -> str:
    """A side's best line, less any opening that only repeats the headline."""
    if not side.lines:
        return wording.NO_SUPPORT
    check = judgement.ruling.check if judgement.ruling else None
    said = f"{labels.rated(check, 'it')}. " if check else ""
    return side.lines[0].text.removeprefix(said)


def _source(judgement: Judgement) -> list[str]:
    """The link to the ruling, else to the stronger side's best line; or none."""
    urls = [line.url for side in wording.sides(judgement) for line in side.lines]
    if judgement.ruling:
        urls.insert(0, judgement.ruling.check.url)
    return [url for url in urls if url and _citable(url)][:1]


def _quote(text: str, room: int) -> str:
    """The sentence, cut to `room` unless the cut could turn its meaning round."""
    whole, cut = _line(text, 1000), _line(text, room)
    lost = whole[len(cut.rstrip("… ")) :]
    mid_sentence = cut != whole and not cut.endswith(" …")
    if not cut or (mid_sentence and (room < _LEAST or _NEGATION.search(lost))):
        return _SEE
    return cut


def _cited(line: Line) -> str:
    source = ", ".join(filter(None, (_line(line.source, 60), wording.locator(line))))
    link = line.url if line.url and len(line.url) <= 600 and is_link(line.url) else ""
    return " ".join(filter(None, ("•", _line(line.text, 500), source and f"[{source}]", link)))


def _citable(url: str) -> bool:
    return not is_quote(url) and is_link(url)


def _claim(judgement: Judgement, room: int) -> str:
    return wording.quotation(judgement.claim, lambda text: _line(text, room))


def _left(lines: list[str]) -> int:
    return ROOM - weight("\n".join(lines))


def _line(text: str, room: int) -> str:
    return wording.shorten(defused(text[:4000]), room, weight)
