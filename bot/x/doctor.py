"""Whether the keys to X work. It needs no database and no model."""

import aiohttp

from bot.court.types import utc_now
from bot.x.line import Keys, Line
from bot.x.trouble import XTrouble


async def check_keys(keys: Keys, session: aiohttp.ClientSession) -> str:
    """The account's handle, for the price of one user read. `XTrouble` says what to put right."""
    line = Line(keys, session, utc_now)
    account = (await line.call("get_me")).get("data")
    if account is None:
        raise XTrouble("X does not show the bot's account. It may be suspended.")
    if line.access and line.access != "read-write-directmessages":
        raise XTrouble(
            f'The keys of @{account["username"]} have only "{line.access}" access. Set the app to'
            ' "Read and write and Direct message", then regenerate the access token and its secret.'
        )
    return str(account["username"])
