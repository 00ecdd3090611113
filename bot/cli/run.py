"""`claimcourt run`."""

import asyncio
import logging
import signal
from argparse import Namespace

from bot.cli.opening import ready_court
from bot.ops.instance import only_instance
from bot.settings import Secrets, Settings
from bot.x.transport import Keys
from bot.x.trouble import XTrouble
from pipeline.limits import Refused

log = logging.getLogger(__name__)


async def run(args: Namespace, settings: Settings) -> int:
    token = Secrets.from_environment().discord_token
    try:
        x_keys = Keys.from_environment()
    except XTrouble as trouble:
        if not token:
            raise Refused(str(trouble)) from None
        log.error("Running without X. %s", trouble)
        x_keys = None
    with only_instance(settings.storage.directory):
        async with ready_court(settings, load=True) as court:
            from bot import app

            served = await app.serve(court, app.platforms(court, token, x_keys), stop_on_signal())
    return 0 if served else 1


def stop_on_signal() -> asyncio.Event:
    """The first SIGTERM or Ctrl-C asks for a drain. A second ends the process, losing nothing."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def handle(*_: object) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(stop.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop
