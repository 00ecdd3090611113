"""A private list with Previous and Next. Each page is fetched afresh, as the member may see it."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from discord import ui

from bot.discord.render.messages import Message
from bot.discord.views.errors import report
from bot.discord.views.people import Interaction, show

Fetch = Callable[[Interaction, int], Awaitable[tuple[Message, bool]]]
"""A page by its number, from 1, and whether another follows."""
_IDLE_SECONDS = 600
"""Within the 15 minutes for which the buttons can still be taken away."""


async def show_pages(interaction: Interaction, fetch: Fetch, page: int) -> None:
    message, more = await fetch(interaction, page)
    if page == 1 and not more:
        await show(interaction, message)
    else:
        await _Pager(interaction, fetch).draw(interaction, page, message, more)


class _Pager(ui.View):
    def __init__(self, interaction: Interaction, fetch: Fetch) -> None:
        super().__init__(timeout=_IDLE_SECONDS)
        self._latest = interaction
        self._fetch = fetch
        self._page = 1

    async def draw(self, interaction: Interaction, page: int, message: Message, more: bool) -> None:
        self._latest, self._page = interaction, page
        self.back.disabled, self.forward.disabled = page == 1, not more
        message.embeds[-1].set_footer(text=f"Page {page}")
        fields = message.fields()
        fields["view"] = self
        await interaction.edit_original_response(**fields)

    @ui.button(label="Previous")
    async def back(self, interaction: Interaction, _: ui.Button[Any]) -> None:
        await self._turn(interaction, max(self._page - 1, 1))

    @ui.button(label="Next")
    async def forward(self, interaction: Interaction, _: ui.Button[Any]) -> None:
        await self._turn(interaction, self._page + 1)

    async def _turn(self, interaction: Interaction, page: int) -> None:
        await interaction.response.defer()
        await self.draw(interaction, page, *await self._fetch(interaction, page))

    async def on_timeout(self) -> None:
        with suppress(discord.HTTPException):
            await self._latest.edit_original_response(view=None)

    async def on_error(
        self, interaction: discord.Interaction[Any], error: Exception, _: ui.Item[Any], /
    ) -> None:
        await report(interaction, error)
