"""What `doctor` needs to know about a Discord application, without starting the bot."""

import asyncio
from dataclasses import dataclass

import aiohttp
import discord

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
"""The least that the bot needs. Discord counts a reply as reading history."""


class TokenProblem(Exception):
    """The token could not be confirmed; the message says what to do."""


@dataclass(frozen=True, slots=True)
class Application:
    id: int
    name: str
    reads_messages: bool
    """Whether the message-content intent is switched on in the developer portal."""


def invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


async def check_token(token: str) -> Application:
    """Ask Discord whose token this is, without connecting to the gateway."""
    try:
        async with asyncio.timeout(15), discord.Client(intents=discord.Intents.none()) as client:
            await client.login(token)
            application = client.application or await client.application_info()
    except (discord.LoginFailure, ValueError):
        raise TokenProblem(
            "Discord refused CLAIMCOURT_DISCORD_TOKEN. In the developer portal, open Bot, "
            "choose Reset Token and copy the new one."
        ) from None
    except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
        raise TokenProblem(
            f"Could not ask Discord about the token ({type(error).__name__}). Check the network."
        ) from None
    flags = application.flags
    reads = flags.gateway_message_content or flags.gateway_message_content_limited
    return Application(application.id, application.name, reads)
