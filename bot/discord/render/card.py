"""A verdict as an embed, within whatever share of a message it is given."""

import re
from collections.abc import Iterator, Sequence

import discord

from bot import wording
from bot.court.types import Card, Override
from bot.discord.render.markup import link, plain, safe, size, within
from pipeline.exfake.labels import BRIEF, WHOLE
from pipeline.exfake.near import disagree, near, told
from pipeline.exfake.statements import undoubled
from pipeline.types import FactCheck, Judgement, Line, Verdict, site_of

FIELD = 1024
COLOURS = {Verdict.TRUE: 0x2E9E5B, Verdict.HALF: 0xE0A526, Verdict.FALSE: 0xD64541}
GREY = 0x8A8F98
_LEAST_QUOTE, _FAIR_QUOTE = 60, 240


def embed(card: Card, budget: int = 5500) -> discord.Embed:
    """The card in at most `budget` characters, which must be 1,700 or more."""
    judgement, part = card.judgement, min(budget // 8, FIELD)
    rulings = "" if card.override else _near(judgement, min(budget // 3, FIELD))
    leading = "" if judgement.rating else rulings
    if leading and disagree(near(judgement.matches)):
        leading = f"**Rulings differ.**\n{leading}"
    opening = [f"> {safe(undoubled(judgement.claim), part + 60)}", leading, *_notes(card, part)]
    shown = discord.Embed(
        title=safe(title(card), 200),
        description="\n\n".join(filter(None, opening)),
        colour=COLOURS.get(judgement.verdict, GREY),
    ).set_footer(text=f"Check {card.id}{_origin(card)}")
    if card.override and card.override.rating is None:
        return shown
    closing = list(_closing(card, part))
    if rulings and not leading:
        heading = "Related fact-checks, which do not settle this claim"
        closing.insert(0, ("Rulings differ" if judgement.ruling else heading, rulings))
    spare = budget - weight(shown) - sum(size(name + value) for name, value in closing)
    for left, (heading, lines) in zip((2, 1), wording.sides(judgement), strict=True):
        value = _side(lines, min(spare // left - size(heading), FIELD))
        shown.add_field(name=heading, value=value, inline=False)
        spare -= size(heading + value)
    for name, value in closing:
        shown.add_field(name=name, value=value, inline=False)
    return shown


def weight(shown: discord.Embed) -> int:
    """What an embed uses of the 6,000 characters that a message's embeds share."""
    fields = (text for field in shown.fields for text in (field.name, field.value))
    return sum(
        size(text or "") for text in (shown.title, shown.description, shown.footer.text, *fields)
    )


def title(card: Card) -> str:
    return wording.title(card)


def numbers_on(embeds: Sequence[discord.Embed]) -> list[int]:
    """The checks that one of the bot's own messages shows."""
    found = (re.match(r"Check (\d+)", each.footer.text or "") for each in embeds)
    return [int(number[1]) for number in found if number]


def citation(line: Line, longest: int) -> str:
    """The line's link and date. Who spoke is added where the site's name does not say it."""
    when = wording.locator(line)
    linked = link(line.url, when, longest)
    if linked and line.source.casefold().replace(" ", "") in linked.partition("]")[0]:
        return linked
    named = [safe(line.source, 30), "" if linked else when]
    said = ", ".join(filter(None, named))
    return " ".join(filter(None, [said and f"({said})", linked]))


def statement(check: FactCheck, limit: int) -> str:
    """Quotation marks are only for a speaker's own words."""
    speaker = f"{safe(check.speaker, 40)}: " if check.speaker else ""
    mark = " *(paraphrase)*" if check.paraphrased else ""
    room = limit - size(speaker) - (size(mark) or size("“”"))
    return speaker + wording.statement(check, lambda text: safe(text, room)) + mark


def _origin(card: Card) -> str:
    speaker = f" · said by {plain(card.speaker, 40)}" if card.speaker else ""
    site = site_of(card.source_url)
    return speaker + (f" · claim from {plain(site, 40)}" if site not in ("", "discord.com") else "")


def _notes(card: Card, limit: int) -> Iterator[str]:
    if card.override:
        yield _override(card.override, limit)
    else:
        yield safe(wording.note(card.judgement), limit)
    yield safe(wording.failures(card.judgement), limit // 2)
    if page := link(card.url, longest=limit):
        yield f"The full check, to read and share: {page}"


def _override(override: Override, limit: int) -> str:
    source = link(override.source, longest=limit // 2)
    return (
        f"**A person's decision for this server{wording.scope(override)}, "
        f"{wording.day(override.time.date())}:** "
        + f"{safe(override.reason, limit - size(source))} {source}".strip()
        + ("\nThe evidence below is as the bot found it." if override.rating else "")
    )


def _side(lines: Sequence[Line], room: int) -> str:
    """Up to four lines. A line gives up sentences before it gives up its citation."""
    shown: list[str] = []
    lines = lines[:4]
    for index, line in enumerate(lines):
        tail = credit(line, FIELD)
        if size(tail) + _LEAST_QUOTE > room:
            if shown:
                continue
            tail = credit(line, 0)
        share = max(room // (len(lines) - index) - size(tail), _FAIR_QUOTE)
        shown.append(f"• {safe(line.text, min(share, room - size(tail) - 2))}{tail}")
        room -= size(shown[-1]) + 1
    return "\n".join(shown) or f"*{wording.NO_SUPPORT}*"


def credit(line: Line, longest: int) -> str:
    mark = " *(AI-written from the source)*" if line.generated else ""
    return f"{mark} {citation(line, longest)}".rstrip()


def _closing(card: Card, limit: int) -> Iterator[tuple[str, str]]:
    if card.override:
        return
    ruling, lines = card.judgement.ruling, (*card.judgement.whats_true, *card.judgement.whats_false)
    if ruling and not any(ruling.check.statement in line.text for line in lines):
        source = link(ruling.check.url, longest=min(limit, 400))
        rated = statement(ruling.check, max(limit - size(source), 150))
        yield "The statement that was rated", f"{rated} {source}".strip()
    looks = [(look.time, look.confidence if look.rating else None) for look in card.timeline]
    coming = discord.utils.format_dt(card.next_look, "R") if card.next_look else None
    if timeline := wording.timeline(looks, coming):
        yield "Confidence" if card.judgement.rating else "Timeline", timeline


def _near(judgement: Judgement, limit: int) -> str:
    """Each fact-check that settles nothing, quoted and linked. The quotations give way first."""
    shown = near(judgement.matches)
    entries = []
    for match in shown:
        share = limit // len(shown) - 2
        said = safe(told(match, longest=WHOLE if share > 700 else BRIEF), share // 2)
        tail = f"{safe(wording.caveat(match), 110)} {link(match.check.url, longest=share // 2)}"
        quoted = statement(match.check, min(max(share - size(said + tail) - 3, 120), 400))
        entries.append(f"{said}: {quoted} {tail.strip()}".strip())
    return within(entries, FIELD)
