"""The pages as one file, which needs no server and no network."""

import datetime as dt
from typing import TextIO

from bot.court.types import utc_now
from bot.pages.checks import Check
from bot.pages.render import templates
from bot.pages.trends import most_asked
from bot.settings import Settings
from storage.catalogue import Catalogue
from storage.database import Database


async def write_html(
    db: Database, settings: Settings, out: TextIO, since: dt.datetime | None, server: str | None
) -> int:
    catalogue, now = Catalogue(db), utc_now()
    checks = [Check.of(stored) for stored in await catalogue.published(since, server)]
    # The counts are of every page, so they have no place beside a selection.
    trends = {} if since or server else await most_asked(catalogue, now)
    template = templates(settings).get_template("bundle.html")
    out.writelines(template.generate(checks=checks, trends=trends, now=now, root=None))
    return len(checks)
