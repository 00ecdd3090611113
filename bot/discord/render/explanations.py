"""The answer to a follow-up. Its footers name the checks, so that it can be replied to in turn."""

from collections.abc import Sequence

import discord

from bot import wording
from bot.discord.render import card
from bot.discord.render.markup import safe, size
from bot.discord.render.messages import EMBEDS, Message
from bot.explaining import Explanation

_MOST_POINTS = 8


def explained(answers: Sequence[Explanation]) -> Message:
    return Message(embeds=tuple(_embed(each, EMBEDS // len(answers)) for each in answers))


def _embed(answer: Explanation, budget: int) -> discord.Embed:
    about = answer.card
    shown = discord.Embed(
        title=f"{answer.heading}: {safe(card.title(about), 150)}",
        description=f"> {safe(about.judgement.claim, 200)}\n\n{safe(answer.lead, 600)}",
        colour=card.COLOURS.get(about.judgement.verdict, card.GREY),
    )
    left_out = len(answer.points)
    for role, line in answer.points[:_MOST_POINTS]:
        name, credit = safe(role, 120), card.credit(line, 400)
        value = safe(line.text, 420) + credit
        if card.weight(shown) + size(name + value) + 60 <= budget:
            shown.add_field(name=name, value=value or "…", inline=False)
            left_out -= 1
    more = f" · {wording.counted(left_out, 'more line')} not shown" if left_out else ""
    return shown.set_footer(text=f"Check {about.id}{more}")
