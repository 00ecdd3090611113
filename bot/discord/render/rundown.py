"""The answer to `/checkall`. Its file has every claim, and this has the first verdicts."""

from bot import wording
from bot.court.items import STAGES, Item, Rundown, Stage
from bot.discord.render import card
from bot.discord.render.markup import link, safe, within
from bot.discord.render.messages import Message, panel

_SHOWN = 10
_TEXT = 4000


def progress(stage: Stage, done: int, total: int) -> Message:
    return Message(f"{STAGES[stage]}: {done:,} of {wording.counted(total, stage[:-1])}…")


def summary(rundown: Rundown) -> Message:
    items = rundown.items
    notes = [safe(note, 300) for note in rundown.notes]
    if left := sum(not (item.searched or item.judgement.rating) for item in items):
        notes.append(f"Compared with rulings only, with no search: {left:,}.")
    if items:
        notes.append("The file has every claim, with both sides and their sources.")
    rows = [_row(item) for item in items if item.judgement.rating][:_SHOWN]
    title = wording.tally([item.judgement for item in items], rundown.sentences)
    return panel(title, within([" ".join(notes), *rows], _TEXT) or "I found nothing to check.")


def _row(item: Item) -> str:
    judgement = item.judgement
    lines = [line for side in wording.sides(judgement) for line in side.lines]
    source = card.citation(lines[0], 250) if lines else ""
    if judgement.ruling:
        source = link(judgement.ruling.check.url, longest=250)
    parts = (
        f"\n**{safe(wording.headline(judgement), 150)}** {source}",
        f"> {safe(judgement.claim, 200)}",
        f"{safe(wording.whereabouts(item), 100)}. {safe(wording.in_context(item), 300)}".strip(),
    )
    return "\n".join(parts)
