"""The commands for a server's moderators, and the operator's pause.

Discord hides these from other members, but a server can lift that, so each is checked again.
"""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.discord.render import panels
from bot.discord.views.forms import DISMISSED, REASON_CHARS, ask_to_strike, show_amended
from bot.discord.views.people import (
    Commands,
    Interaction,
    begin,
    powers,
    require_operator,
    require_usable,
    show,
)
from pipeline.limits import Refused
from pipeline.types import Rating

Number = Range[int, 1]
Words = Range[str, 1, REASON_CHARS]
_CHECK = "The number at the foot of the card"
_REASON = "Why; this is shown on the card"
_EVERYWHERE = "Operators only: the whole bot, on every platform"


@app_commands.command(description="Show or change how the bot behaves in this server")
@app_commands.guild_only()
@app_commands.default_permissions(manage_guild=True)
@app_commands.describe(
    channel="Add to, or remove from, the channels where members may ask",
    role="Add to, or remove from, the roles that may ask",
    private="Show every answer only to whoever asked",
    cooldown="Seconds between one member's requests; 0 for none",
    quota="Requests a day for the whole server; 0 for no limit",
    review_channel="Where disputes go",
    pages="Publish new public checks as web pages; off hides them all",
    clear="Lift a restriction, or stop taking disputes",
)
async def settings(
    interaction: Interaction,
    channel: discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | None = None,
    role: discord.Role | None = None,
    private: bool | None = None,
    cooldown: Range[int, 0, 86_400] | None = None,
    quota: Range[int, 0, 1_000_000] | None = None,
    review_channel: discord.TextChannel | None = None,
    clear: Literal["channels", "roles", "review_channel"] | None = None,
    pages: bool | None = None,
) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    if not powers(interaction.user).manage_guild:
        raise Refused("Only someone with the Manage Server permission can use the settings.")
    rules = await moderation.rules(viewer)
    given = {"private": private, "cooldown": cooldown, "quota": quota, "pages": pages}
    changes: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    if clear:
        changes[clear] = None if clear == "review_channel" else ()
    if channel:
        changes["channels"] = _toggled(() if clear == "channels" else rules.channels, channel.id)
    if role:
        changes["roles"] = _toggled(() if clear == "roles" else rules.roles, role.id)
    if review_channel:
        require_usable(review_channel, interaction.user)
        changes["review_channel"] = str(review_channel.id)
    if changes:
        rules = await moderation.configure(viewer, **changes)
    await show(interaction, panels.rules(rules))


def _toggled(ids: tuple[str, ...], id: int) -> tuple[str, ...]:
    return tuple(sorted(set(ids) ^ {str(id)}))


verdict = app_commands.Group(
    name="verdict",
    description="Overrule the bot in this server",
    guild_only=True,
    default_permissions=discord.Permissions(manage_messages=True),
)


@verdict.command(description="Replace a verdict with your own rating")
@app_commands.describe(check=_CHECK, rating="The right one", reason=_REASON, source="A link")
@app_commands.choices(
    rating=[Choice(name=each.label, value=each.value) for each in reversed(Rating)]
)
async def correct(
    interaction: Interaction, check: Number, rating: str, reason: Words, source: Words | None = None
) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    changed = await moderation.correct(viewer, check, Rating(rating), reason, source)
    await show_amended(interaction, changed)


@verdict.command(description="Take a verdict back without giving another")
@app_commands.describe(check=_CHECK, reason=_REASON)
async def withdraw(interaction: Interaction, check: Number, reason: Words) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    await show_amended(interaction, await moderation.withdraw(viewer, check, reason))


@verdict.command(description="Undo a correction or a withdrawal")
@app_commands.describe(check=_CHECK, reason="Why; this goes in the audit log")
async def restore(interaction: Interaction, check: Number, reason: Words) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    await show_amended(interaction, await moderation.restore(viewer, check, reason))


@verdict.command(description="Stand behind the bot's rating, until that changes")
@app_commands.describe(check=_CHECK, approved="False takes an approval back")
async def approve(interaction: Interaction, check: Number, approved: bool = True) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    await moderation.approve(viewer, check, approved=approved)
    await show(interaction, f"Check {check} is {'now' if approved else 'no longer'} approved.")


@verdict.command(description="Set aside the source of one line, and judge the claim again")
@app_commands.describe(check=_CHECK)
async def strike(interaction: Interaction, check: Number) -> None:
    await ask_to_strike(interaction, check)


@verdict.command(description="Put back what was struck, and judge the claim again")
@app_commands.describe(check=_CHECK, reason="Why; this goes in the audit log")
async def reinstate(interaction: Interaction, check: Number, reason: Words) -> None:
    viewer, striking = await begin(interaction), interaction.client.court.striking
    await show_amended(interaction, await striking.reinstate(viewer, check, reason))


@verdict.command(description="Close a check's disputes, and leave its verdict")
@app_commands.describe(check=_CHECK, reason="Why; whoever disputed it is told")
async def dismiss(interaction: Interaction, check: Number, reason: Words) -> None:
    viewer, moderation = await begin(interaction), interaction.client.court.moderation
    await moderation.dismiss(viewer, check, reason)
    await show(interaction, DISMISSED)


@app_commands.command(description="The latest disputes, corrections and changes of settings")
@app_commands.guild_only()
@app_commands.default_permissions(manage_messages=True)
async def audit(interaction: Interaction) -> None:
    acts = await interaction.client.court.moderation.audit(await begin(interaction))
    await show(interaction, panels.audit(acts))


@app_commands.command(description="Stop taking requests")
@app_commands.default_permissions(manage_messages=True)
@app_commands.describe(everywhere=_EVERYWHERE)
async def pause(interaction: Interaction, everywhere: bool = False) -> None:
    await _switch(interaction, paused=True, everywhere=everywhere)


@app_commands.command(description="Take requests again")
@app_commands.default_permissions(manage_messages=True)
@app_commands.describe(everywhere=_EVERYWHERE)
async def resume(interaction: Interaction, everywhere: bool = False) -> None:
    await _switch(interaction, paused=False, everywhere=everywhere)


async def _switch(interaction: Interaction, *, paused: bool, everywhere: bool) -> None:
    viewer, court = await begin(interaction), interaction.client.court
    if everywhere:
        require_operator(interaction)
        await court.operator.pause(paused)
    else:
        await court.moderation.configure(viewer, paused=paused)
    where = "everywhere" if everywhere else "in this server"
    await show(interaction, f"{'Paused' if paused else 'Resumed'} {where}.")


COMMANDS: Commands = (settings, verdict, audit, pause, resume)
