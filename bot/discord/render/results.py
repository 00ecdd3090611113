"""Lists of checks and rulings: `/search` and `/trending`."""

from collections.abc import Sequence

from discord.utils import format_dt

from bot import wording
from bot.court.types import Card
from bot.discord.render import card
from bot.discord.render.markup import link, safe
from bot.discord.render.messages import Message, panel
from pipeline.types import FactCheck


def row(check: Card, longest: int = 220) -> str:
    return (
        f"**{check.id}** · {format_dt(check.asked, 'd')} · {safe(card.title(check), 120)}\n"
        f"> {safe(check.judgement.claim, longest)}"
    )


def found(checks: Sequence[Card], rulings: Sequence[FactCheck]) -> Message:
    """Up to five of each."""
    rated = [
        f"{safe(wording.rated(each), 110)} {link(each.url, longest=250)}\n"
        f"> {card.statement(each, 220)}"
        for each in rulings
    ]
    lists = {"Checks": [row(each) for each in checks], "Published rulings": rated}
    shown = [panel(title, "\n".join(rows)).embeds[0] for title, rows in lists.items() if rows]
    nothing = panel("Search", "No ruling, and no check that you may see, matches.")
    return Message(embeds=tuple(shown)) if shown else nothing


def trending(trends: Sequence[tuple[Card, int]], period: str) -> Message:
    rows = (f"Asked by {askers:,} · check {row(check, 200)}" for check, askers in trends)
    return panel(f"Most asked in the last {period}", "\n".join(rows) or "Nothing has been asked.")
