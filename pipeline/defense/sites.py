"""What is known of a site before any of its pages is read."""

import csv
from collections.abc import Collection, Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path

RATINGS = Path(__file__).parent / "data/sites.csv"


class Reliability(StrEnum):
    RELIABLE = "reliable"
    ENCYCLOPEDIA = "encyclopedia"
    UNRATED = "unrated"
    CONTESTED = "contested"
    UNRELIABLE = "unreliable"
    SATIRE = "satire"
    SOCIAL = "social"
    """Anyone can post there."""


REPUTE = {
    Reliability.RELIABLE: 1.0,
    Reliability.ENCYCLOPEDIA: 1.0,
    Reliability.UNRATED: 0.0,
    Reliability.CONTESTED: -0.5,
    Reliability.UNRELIABLE: -1.0,
    Reliability.SATIRE: -1.0,
    Reliability.SOCIAL: -1.0,
}
_SOCIAL = """
    4chan.org 9gag.com bitchute.com blogspot.com bsky.app change.org discord.com facebook.com
    fandom.com gab.com imgur.com instagram.com linkedin.com mastodon.social me.me medium.com
    nextdoor.com pinterest.com quora.com reddit.com rumble.com snapchat.com substack.com t.me
    threads.com threads.net tiktok.com truthsocial.com tumblr.com twitch.tv twitter.com vk.com
    wattpad.com wordpress.com x.com youtu.be youtube.com blogspot.co.uk
    groups.google.com news.ycombinator.com nitter.net
"""
_RESTRICTED = "edu gov int mil ac.uk edu.au europa.eu gc.ca gov.au gov.in gov.uk govt.nz nhs.uk"
# The lists rate sources for citing on Wikipedia, where Wikipedia itself is barred, and where an
# archive is as good as what it holds.
_OWN = (
    dict.fromkeys(_SOCIAL.split(), Reliability.SOCIAL)
    | dict.fromkeys(_RESTRICTED.split(), Reliability.RELIABLE)
    | dict.fromkeys(("wikipedia.org", "britannica.com"), Reliability.ENCYCLOPEDIA)
    | dict.fromkeys(("archive.org", "google.com", "issuu.com"), Reliability.UNRATED)
)


def reliability(site: str, preferred: Collection[str] = ()) -> Reliability:
    """The rating of the host or the nearest domain above it. The operator's word comes first."""
    if is_among(site, preferred):
        return Reliability.RELIABLE
    found = (
        rated[name] for rated in (_OWN, _ratings()) for name in _domains(site) if name in rated
    )
    return next(found, Reliability.UNRATED)


def is_among(site: str, sites: Collection[str]) -> bool:
    return any(name in sites for name in _domains(site))


def _domains(site: str) -> Iterator[str]:
    site = site.rstrip(".")
    while site:
        yield site
        site = site.partition(".")[2]


@cache
def _ratings() -> dict[str, Reliability]:
    with RATINGS.open(encoding="utf-8", newline="") as file:
        return {row["site"]: Reliability(row["rating"]) for row in csv.DictReader(file)}
