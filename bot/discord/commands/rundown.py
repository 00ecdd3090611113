"""`/checkall`: every claim of a long text, as a summary and a file that only the asker sees."""

import asyncio
import io
import time
from contextlib import suppress
from pathlib import Path

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.court.items import Options, Rundown, Stage
from bot.discord.commands import incoming
from bot.discord.commands.asking import request_from
from bot.discord.render import rundown as render
from bot.discord.render.messages import Message
from bot.discord.views.people import Commands, Interaction, begin
from bot.files.answers import RundownSheet
from bot.files.documents import page_in
from pipeline.claims.links import lone_link
from pipeline.limits import DOCUMENT_BYTES, Refused, require_within
from pipeline.sources.page import Kind, Page

_DOWNLOAD_SECONDS = 30
_PROGRESS_SECONDS = 5
_NO_FILE = "The full list needs the Attach Files permission. This also works in a direct message."


@app_commands.command(description="Check every claim in a speech, a transcript or an article")
@app_commands.describe(
    text="The text, or a link to it",
    file="Text, subtitles, HTML, PDF or .docx",
    speaker="Who speaks, where the text does not say",
)
async def checkall(
    interaction: Interaction,
    text: str = "",
    file: discord.Attachment | None = None,
    speaker: Range[str, 2, 100] = "",
) -> None:
    await begin(interaction)
    if bool(text.strip()) == bool(file):
        raise Refused("Give either a text or a link, or else a file.")
    if incoming.linked(text):
        raise Refused("I cannot go through a Discord message by its link. Paste its text.")
    if file:
        require_within(file.size, DOCUMENT_BYTES, "That file", "bytes")
    request = request_from(interaction.id, interaction.user, interaction.guild, interaction.channel)
    queue, due = interaction.client.court.rundown_queue, 0.0

    async def told(stage: Stage, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _PROGRESS_SECONDS
            with suppress(discord.HTTPException):
                await _edit(interaction, render.progress(stage, done, total))

    async with queue.turn(request):
        source = await _read(file) if file else lone_link(text) or Page(Kind.DOCUMENT, text)
        found = await queue.run(request, source, Options({"": speaker} if speaker else {}), told)
    try:
        await _edit(interaction, render.summary(found), *([_sheet(found)] if found.items else []))
    except discord.Forbidden:
        await _edit(interaction, Message(_NO_FILE, render.summary(found).embeds))


async def _read(file: discord.Attachment) -> Page:
    data = await asyncio.wait_for(file.read(), _DOWNLOAD_SECONDS)
    return await asyncio.to_thread(page_in, data, Path(file.filename))


def _sheet(found: Rundown) -> discord.File:
    sheet = RundownSheet(written := io.StringIO())
    for item in found.items:
        sheet.add(item)
    return discord.File(io.BytesIO(written.getvalue().encode(errors="replace")), "claims.csv")


async def _edit(interaction: Interaction, message: Message, *files: discord.File) -> None:
    await interaction.edit_original_response(**message.fields(), attachments=files)


COMMANDS: Commands = (checkall,)
