"""The one place where a failure becomes words: a user's mistake, passing trouble, or a bug."""

import logging
import secrets
from contextlib import suppress

import aiohttp
import discord
from discord import app_commands

from bot.discord.render.markup import safe
from bot.discord.views.people import Interaction, show
from pipeline.limits import Refused
from storage.database import StorageError

log = logging.getLogger("bot.discord.errors")
_TRY_AGAIN = "Discord had trouble with that. Please try again."
_TOO_LATE = {10062, 40060, 50027, 10015}
"""Unknown interaction, answered twice, or a dead token: there is nobody left to tell."""


def explain(error: BaseException) -> str:
    """What to tell the person. Whatever is not their doing is logged, and never shown."""
    match error:
        case app_commands.CommandInvokeError():
            return explain(error.original)
        case Refused():
            return safe(str(error), 1000)
        case app_commands.TransformerError():
            return "I cannot use that choice. Pick one from the list that Discord offers."
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return "That command has changed. Reload Discord and try again."
        case StorageError():
            log.error("%s", error)
            return "I cannot save anything at the moment, so nothing was done. Try again later."
        case discord.HTTPException() if error.code in _TOO_LATE or error.status >= 500:
            log.warning("Discord did not take a response: %s", error)
            return _TRY_AGAIN
        case TimeoutError() | aiohttp.ClientError():
            log.warning("Could not reach Discord (%s).", type(error).__name__)
            return _TRY_AGAIN
    reference = secrets.token_hex(3)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return f"Something went wrong on my side. The operator can find it in the log as `{reference}`."


async def report(interaction: Interaction, error: BaseException) -> None:
    words = explain(error)
    with suppress(discord.HTTPException):
        await show(interaction, words)
