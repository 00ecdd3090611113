"""An item of a rundown as a terminal shows it."""

from bot import wording
from bot.court.items import Item
from bot.terminal.render import brief_text, wrapped
from pipeline.text.printing import printable


def item_text(item: Item) -> str:
    heading = printable(f"── {wording.whereabouts(item)} ──")
    context = wrapped(wording.in_context(item))
    return "\n".join(filter(None, [heading, brief_text(item.judgement), context]))
