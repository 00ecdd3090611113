"""Whether the keys to X work. It needs no database and no model."""

import aiohttp

from bot.court.types import utc_now
from bot.settings.x import API_URL
from bot.x.transport import Keys, Transport
from bot.x.trouble import XTrouble


async def check_keys(keys: Keys, session: aiohttp.ClientSession, api_url: str = API_URL) -> str:
    """The account's handle, for the price of one user read. `XTrouble` says what to put right."""
    transport = Transport(keys, session, utc_now, api_url=api_url)
    account = (await transport.call("get_me")).get("data")
    if account is None:
        raise XTrouble("X does not show the bot's account. It may be suspended.")
    if (access := transport.access) and access != "read-write-directmessages":
        raise XTrouble(
            f'The keys of @{account["username"]} have only "{access}" access. Set the app to'
            ' "Read and write and Direct message", then regenerate the access token and its secret.'
        )
    return str(account["username"])
