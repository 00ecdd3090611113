"""The most-asked claims, as the front page lists them."""

import datetime as dt

from bot.pages.checks import Check
from storage.catalogue import WEB, Catalogue

_WINDOWS = {"Most asked today": dt.timedelta(days=1), "Most asked this week": dt.timedelta(days=7)}
_LISTED = 5


async def most_asked(catalogue: Catalogue, now: dt.datetime) -> dict[str, list[tuple[Check, int]]]:
    """Under each heading, checks with the number of people who asked."""
    return {
        heading: [
            (Check.of(trend.card), trend.askers)
            for trend in await catalogue.trending(WEB, now - window, _LISTED)
        ]
        for heading, window in _WINDOWS.items()
    }
