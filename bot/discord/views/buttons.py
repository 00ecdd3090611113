"""Every button. Each carries its action and subject in its id, so it works after a restart."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Self

import discord
from discord import ui

from bot.court.types import Interest, Route
from bot.discord.render import messages, panels
from bot.discord.views.errors import report
from bot.discord.views.forms import (
    CorrectionForm,
    DismissalForm,
    DisputeForm,
    WithdrawalForm,
    ask_to_strike,
)
from bot.discord.views.people import Interaction, begin, require_moderator, require_operator, show
from pipeline.limits import Refused
from storage.xdrafts import Draft, State


async def _follow(interaction: Interaction, card: int) -> None:
    viewer = await begin(interaction)
    await interaction.client.court.subscriptions.add(viewer, Interest.CHECK, str(card))
    words = f"Following check {card}. Updates come by direct message, so keep those open to me."
    await show(interaction, messages.Message(words, rows=((messages.unfollow(card),),)))


async def _unfollow(interaction: Interaction, card: int) -> None:
    viewer, subscriptions = await begin(interaction), interaction.client.court.subscriptions
    for each in await subscriptions.of(viewer):
        if (each.interest, each.subject, each.to.route) == (Interest.CHECK, str(card), Route.DM):
            await subscriptions.remove(viewer, each.id)
    await show(interaction, f"You no longer follow check {card}.")


async def _evidence(interaction: Interaction, card: int) -> None:
    viewer = await begin(interaction)
    grounds = await interaction.client.court.cards.grounds(card, viewer)
    await show(interaction, panels.evidence(grounds))


async def _dispute(interaction: Interaction, card: int) -> None:
    await interaction.response.send_modal(DisputeForm(card))


async def _correct(interaction: Interaction, card: int) -> None:
    require_moderator(interaction)
    await interaction.response.send_modal(CorrectionForm(card))


async def _withdraw(interaction: Interaction, card: int) -> None:
    require_moderator(interaction)
    await interaction.response.send_modal(WithdrawalForm(card))


async def _dismiss(interaction: Interaction, dispute: int) -> None:
    require_moderator(interaction)
    await interaction.response.send_modal(DismissalForm(dispute))


async def _join(interaction: Interaction, _: int) -> None:
    await interaction.client.court.histories.join(await begin(interaction))
    await show(
        interaction,
        "From now on, your posts that are checked in this server go into a history that only "
        "you can see. `/legitimacy` shows it, and lets you leave.",
    )


async def _leave(interaction: Interaction, _: int) -> None:
    await interaction.client.court.histories.leave(await begin(interaction))
    await show(interaction, "Your history in this server is erased, and no more is kept.")


async def _erase(interaction: Interaction, _: int) -> None:
    viewer = await begin(interaction)
    await interaction.client.court.privacy.erase(viewer.person)
    await show(interaction, "Everything that I held about you is erased.")


async def _decide(interaction: Interaction, draft: int, *, approve: bool) -> None:
    require_operator(interaction)
    if (drafts := interaction.client.drafts) is None:
        raise Refused("X is not set up on this bot.")
    await interaction.response.defer()
    decide = drafts.approve if approve else drafts.reject
    unseen = approve and _was_edited(interaction, await drafts.get(draft))
    decided = not unseen and await decide(draft, f"{interaction.user.name} on Discord")
    current = await drafts.get(draft)
    shown = messages.draft(current) if current else messages.Message("This draft is gone.")
    await interaction.edit_original_response(**shown.fields())
    if unseen:
        await show(interaction, "That draft has been edited. Read it, and press again.")
    elif not decided:
        await show(interaction, "That draft was no longer waiting, so nothing was changed.")


def _was_edited(interaction: Interaction, draft: Draft | None) -> bool:
    """Whether it waits with other words than those above the button."""
    if not (draft and draft.state is State.PENDING and interaction.message):
        return False
    seen = [embed.description for embed in interaction.message.embeds]
    return seen != [embed.description for embed in messages.draft(draft).embeds]


_ACTIONS: dict[str, Callable[[Interaction, int], Awaitable[None]]] = {
    "follow": _follow,
    "unfollow": _unfollow,
    "evidence": _evidence,
    "dispute": _dispute,
    "correct": _correct,
    "withdraw": _withdraw,
    "strike": ask_to_strike,
    "dismiss": _dismiss,
    "join": _join,
    "leave": _leave,
    "erase": _erase,
    "approve": lambda interaction, draft: _decide(interaction, draft, approve=True),
    "reject": lambda interaction, draft: _decide(interaction, draft, approve=False),
}


class Press(ui.DynamicItem[ui.Item[Any]], template=rf"court:({'|'.join(_ACTIONS)}):(\d{{1,18}})"):
    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        _, action, subject = self.custom_id.split(":")
        try:
            await _ACTIONS[action](interaction, int(subject))
        except Exception as error:
            await report(interaction, error)
