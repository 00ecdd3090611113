"""The commands that anyone may use. Their answers are seen only by whoever asked."""

import asyncio
import io
import json
import re
from itertools import count
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot import wording
from bot.court.types import Card, Interest, Person
from bot.discord.render import chart, panels
from bot.discord.render.markup import plain
from bot.discord.render.messages import Button, Message, panel
from bot.discord.views import people
from bot.discord.views.paging import show_pages
from bot.discord.views.people import Interaction, begin, require_usable, show
from pipeline.limits import Refused

_EVERYTHING = "all"
_ROWS, _BATCH = 10, 100


@app_commands.command(name="help", description="How to ask, and how to read an answer")
async def introduce(interaction: Interaction) -> None:
    bot = interaction.client
    await show(interaction, panels.introduction(f"<@{bot.id}>", bot.settings.privacy_url))


@app_commands.command(description="Follow a check, or new rulings on a public figure or a topic")
@app_commands.describe(
    check="The number at the foot of a card",
    person="A public figure",
    topic="A topic, in a few words",
    channel="Moderators: post here instead of by direct message",
    changes_only="For a check: tell me only when the verdict changes",
)
async def subscribe(
    interaction: Interaction,
    check: Range[int, 1] | None = None,
    person: Range[str, 2, 100] | None = None,
    topic: Range[str, 2, 100] | None = None,
    channel: discord.TextChannel | None = None,
    changes_only: bool = False,
) -> None:
    viewer = await begin(interaction)
    named = {Interest.CHECK: check, Interest.PERSON: person, Interest.TOPIC: topic}
    chosen = [(interest, str(subject)) for interest, subject in named.items() if subject]
    if len(chosen) != 1:
        raise Refused("Give exactly one of check, person and topic.")
    court = interaction.client.court
    if check and not people.within_sight(interaction, await court.cards.get(check, viewer)):
        raise Refused("That check was made in a channel that you cannot read.")
    if channel:
        people.require_moderator(interaction)
        require_usable(channel, interaction.user)
    added = await court.subscriptions.add(
        viewer, *chosen[0], channel=str(channel.id) if channel else None, changes_only=changes_only
    )
    await show(interaction, f"Subscribed to {panels.subscription(added)}.")


@app_commands.command(description="Stop a subscription")
@app_commands.describe(subscription='Pick one, or type "all"')
async def unsubscribe(interaction: Interaction, subscription: Range[str, 1, 100]) -> None:
    viewer, followed = await begin(interaction), interaction.client.court.subscriptions
    if subscription.strip().casefold() == _EVERYTHING:
        stopped = wording.counted(await followed.clear(viewer.person), "subscription")
    elif subscription.isdecimal() and len(subscription) < 18:
        stopped = panels.subscription(await followed.remove(viewer, int(subscription)))
    else:
        raise Refused("Pick a subscription from the list, or give its number in /subscriptions.")
    await show(interaction, f"Stopped {stopped}.")


@unsubscribe.autocomplete("subscription")
async def _own_subscriptions(interaction: Interaction, typed: str) -> list[Choice[str]]:
    viewer = people.viewer(interaction.user, interaction.guild)
    choices = [
        Choice(name=plain(f"{each.id} · {panels.interest(each)}", 100), value=str(each.id))
        for each in await interaction.client.court.subscriptions.of(viewer)
    ]
    choices.append(Choice(name="All that come to me by direct message", value=_EVERYTHING))
    return [choice for choice in choices if typed.casefold() in choice.name.casefold()][:25]


@app_commands.command(description="List what you follow")
async def subscriptions(interaction: Interaction) -> None:
    followed = await interaction.client.court.subscriptions.of(await begin(interaction))
    await show(interaction, panels.subscriptions(followed))


@app_commands.command(description="Search this server's past checks; in a DM, your own")
@app_commands.describe(
    words="Words in the claim", mine="Only the checks that you asked for", page="Start at this page"
)
async def history(
    interaction: Interaction,
    words: Range[str, 1, 200] = "",
    mine: bool = False,
    page: Range[int, 1, 1000] = 1,
) -> None:
    viewer, cards = await begin(interaction), interaction.client.court.cards

    async def fetch(interaction: Interaction, page: int) -> tuple[Message, bool]:
        seen: list[Card] = []
        for offset in count(0, _BATCH):
            found = await cards.search(viewer, words, mine=mine, limit=_BATCH, offset=offset)
            seen += [card for card in found if mine or people.within_sight(interaction, card)]
            if len(seen) > page * _ROWS or len(found) < _BATCH:
                break
        return panels.checks(seen[(page - 1) * _ROWS : page * _ROWS]), len(seen) > page * _ROWS

    await show_pages(interaction, fetch, page)


@app_commands.command(description="How a source's claims have held up: yours, or a public one's")
@app_commands.describe(source="A public figure or a website; leave it out for your own history")
async def legitimacy(interaction: Interaction, source: Range[str, 2, 200] = "") -> None:
    viewer, court = await begin(interaction), interaction.client.court
    if member := re.fullmatch(r"<@!?(\d+)>", source.strip()):
        found = await court.histories.member(viewer, Person(people.PLATFORM, member[1]))
    else:
        found = await (court.histories.public(source) if source else court.histories.member(viewer))
    choice = found.kind == "member" and court.settings.legitimacy.members != "off"
    shown = panels.legitimacy(found, choice=choice)
    if not found.curve:
        await show(interaction, shown)
        return
    picture = io.BytesIO(await asyncio.to_thread(chart.draw, found))
    shown.embeds[0].set_image(url="attachment://legitimacy.png")
    described = "The score over time, with a dot for each claim"
    file = discord.File(picture, "legitimacy.png", description=described)
    try:
        await show(interaction, shown, file)
    except discord.Forbidden:
        # A server may withhold Attach Files, and the figures stand without their chart.
        shown.embeds[0].set_image(url=None)
        await show(interaction, shown)


@legitimacy.autocomplete("source")
async def _public_figures(interaction: Interaction, typed: str) -> list[Choice[str]]:
    names = await interaction.client.court.histories.figures(typed) if typed.strip() else []
    return [Choice(name=name, value=name) for name in names if 2 <= len(name) <= 100][:25]


subscribe.autocomplete("person")(_public_figures)


@app_commands.command(description="Export or erase everything that the bot holds about you")
async def mydata(interaction: Interaction, action: Literal["export", "erase"] = "export") -> None:
    viewer = await begin(interaction)
    if action == "erase":
        warning = "Your requests, subscriptions and histories go, in every server, for good."
        confirm = Button("Erase everything", "erase", 0, discord.ButtonStyle.danger)
        await show(interaction, panel("Erase your data?", warning, confirm))
        return
    held = await interaction.client.court.privacy.export(viewer.person)
    written = await asyncio.to_thread(json.dumps, held, ensure_ascii=False, indent=1)
    file = discord.File(io.BytesIO(written.encode(errors="replace")), "claimcourt-data.json")
    try:
        await show(interaction, "This is everything that I hold about you.", file)
    except discord.Forbidden:
        raise Refused(
            "I need the Attach Files permission to send that here. /mydata also works in a "
            "direct message to me."
        ) from None


@app_commands.command(description="The queue, and when each source last answered")
async def status(interaction: Interaction) -> None:
    viewer, bot = await begin(interaction), interaction.client
    operator = bot.operated_by(interaction.user)
    now = await bot.court.operator.status()
    await show(
        interaction, panels.status(now, spending=operator or viewer.moderator, errors=operator)
    )


COMMANDS: people.Commands = (
    introduce,
    subscribe,
    unsubscribe,
    subscriptions,
    history,
    legitimacy,
    mydata,
    status,
)
