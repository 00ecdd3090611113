"""`claimcourt serve` and `unpublish`. Both work beside a running bot, and load no model."""

import sys
from argparse import Namespace

from bot.cli.opening import database
from bot.cli.run import stop_on_signal
from bot.pages.server import serving
from bot.settings import Settings
from pipeline.limits import Refused
from storage.personal import PersonalData
from storage.publishing import Addresses


async def serve(args: Namespace, settings: Settings) -> int:
    given = {name: value for name in ("host", "port") if (value := getattr(args, name))}
    pages = settings.pages.model_copy(update=given)
    if not settings.storage.database.exists():
        print(
            f"There are no checks in {settings.storage.directory} yet. "
            "`claimcourt check --save` adds one.",
            file=sys.stderr,
        )
    async with serving(settings.model_copy(update={"pages": pages})):
        stop = stop_on_signal()
        print(f"Serving the pages at {pages.local_url}/ until Ctrl-C.", file=sys.stderr)
        await stop.wait()
    return 0


async def unpublish(args: Namespace, settings: Settings) -> int:
    named = args.check.strip().removeprefix("#")
    async with database(settings, existing=True) as db:
        addresses = Addresses(db)
        numbered = named.isdecimal() and len(named) <= 18
        card = int(named) if numbered else await addresses.card_at(named.rpartition("/")[2])
        if card and await PersonalData(db).drop_saved(card):
            print(f"Deleted saved check {card} and its page.")
        elif card and await addresses.remove(card):
            print(f"Removed the page of check {card}. Its answer stands.")
        else:
            raise Refused(f"No page belongs to {named}. Give a check's number, or its address.")
    return 0
