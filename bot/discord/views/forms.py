"""The forms for disputing a verdict, and for what moderators do about it."""

from typing import Any

import discord
from discord import ui

from bot.court.cards import shown
from bot.court.types import Card
from bot.discord.render import card
from bot.discord.render.markup import plain
from bot.discord.render.messages import Message
from bot.discord.views.errors import report
from bot.discord.views.people import Interaction, begin, show, viewer, within_sight
from pipeline.limits import Refused
from pipeline.types import Line, Rating

REASON_CHARS = 500
DISMISSED = "Dismissed. Whoever disputed it is told why."


async def show_amended(interaction: Interaction, changed: Card) -> None:
    """A moderator may overrule a check anywhere, but may not read one from a hidden channel."""
    seen = (card.embed(changed),) if within_sight(interaction, changed) else ()
    await show(interaction, Message("Done. The card is updated and its followers are told.", seen))


class _Form(ui.Modal):
    def __init__(self, verb: str, check: int, noun: str = "check") -> None:
        super().__init__(title=f"{verb} {noun} {check}", timeout=3600)
        self.check = check

    def ask(self, name: str, label: str, *, required: bool = True) -> ui.TextInput[Any]:
        style = discord.TextStyle.paragraph if required else discord.TextStyle.short
        field: ui.TextInput[Any] = ui.TextInput(
            custom_id=name, style=style, required=required, max_length=REASON_CHARS
        )
        self.add_item(ui.Label(text=label, component=field))
        return field

    async def on_error(self, interaction: discord.Interaction[Any], error: Exception, /) -> None:  # type: ignore[override]
        await report(interaction, error)


class DisputeForm(_Form):
    def __init__(self, check: int) -> None:
        super().__init__("Dispute", check)
        self.reason = self.ask("reason", "What is wrong? Moderators will see your name")
        self.source = self.ask("source", "A link that shows it", required=False)

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        viewer, moderation = await begin(interaction), interaction.client.court.moderation
        await moderation.dispute(viewer, self.check, self.reason.value, self.source.value or None)
        await show(interaction, "Thank you. Your dispute has been sent for review.")


class CorrectionForm(_Form):
    def __init__(self, check: int) -> None:
        super().__init__("Correct", check)
        options = [discord.SelectOption(label=each.label, value=each) for each in reversed(Rating)]
        self.rating: ui.Select[Any] = ui.Select(custom_id="rating", options=options)
        self.add_item(ui.Label(text="The right rating", component=self.rating))
        self.reason = self.ask("reason", "Why? This is shown on the card")
        self.source = self.ask("source", "A link that shows it", required=False)

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        viewer, moderation = await begin(interaction), interaction.client.court.moderation
        rating, source = Rating(self.rating.values[0]), self.source.value or None
        changed = await moderation.correct(viewer, self.check, rating, self.reason.value, source)
        await show_amended(interaction, changed)


class WithdrawalForm(_Form):
    def __init__(self, check: int) -> None:
        super().__init__("Withdraw", check)
        self.reason = self.ask("reason", "Why? This is shown on the card")

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        viewer, moderation = await begin(interaction), interaction.client.court.moderation
        changed = await moderation.withdraw(viewer, self.check, self.reason.value)
        await show_amended(interaction, changed)


class DismissalForm(_Form):
    def __init__(self, dispute: int) -> None:
        super().__init__("Dismiss", dispute, "dispute")
        self.dispute = dispute
        self.reason = self.ask("reason", "Why? Whoever disputed it is told")

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        viewer, moderation = await begin(interaction), interaction.client.court.moderation
        await moderation.dismiss_one(viewer, self.dispute, self.reason.value)
        await show(interaction, DISMISSED)


class StrikeForm(_Form):
    def __init__(self, check: int, lines: list[Line]) -> None:
        super().__init__("Strike a line of", check)
        self.lines = lines
        options = [
            discord.SelectOption(
                label=plain(line.text, 100) or "…",
                description=plain(line.source, 100) or None,
                value=str(place),
            )
            for place, line in enumerate(lines[:25])
        ]
        self.line: ui.Select[Any] = ui.Select(custom_id="line", options=options)
        self.add_item(ui.Label(text="The line; its whole source is set aside", component=self.line))
        self.reason = self.ask("reason", "Why? Whoever disputed it is told")

    async def on_submit(self, interaction: discord.Interaction[Any], /) -> None:
        viewer, striking = await begin(interaction), interaction.client.court.striking
        line = self.lines[int(self.line.values[0])]
        changed = await striking.strike(viewer, self.check, line, self.reason.value)
        await show_amended(interaction, changed)


async def ask_to_strike(interaction: Interaction, check: int) -> None:
    court, who = interaction.client.court, viewer(interaction.user, interaction.guild)
    if not within_sight(interaction, shown(await court.moderation.reviewable(who, check))):
        raise Refused("That check was made in a channel that you cannot read.")
    if not (lines := await court.striking.lines(who, check)):
        raise Refused("That check cites nothing.")
    await interaction.response.send_modal(StrikeForm(check, lines))
