"""One real request to each source, for `claimcourt doctor`."""

import asyncio
from collections.abc import Awaitable, Sized
from dataclasses import dataclass

from bot.evidence.outside import GOOGLE, Outside
from bot.settings.sources import SourceSettings
from pipeline.sources import politifact, screenshot
from pipeline.sources.bluesky import author_feed
from pipeline.sources.feeds import read_feed
from pipeline.sources.fields import is_on
from pipeline.sources.google import fact_checks
from pipeline.sources.service import Service, SourceError
from pipeline.sources.wikidata import official_accounts
from pipeline.types import Account

_CLAIM = "The Great Wall of China is visible from space"


@dataclass(frozen=True, slots=True)
class Probe:
    source: str
    ok: bool | None
    """None where the source is turned off."""
    detail: str


async def probe(settings: SourceSettings, google_key: str | None = None) -> list[Probe]:
    ocr = Probe("screenshots", True, "RapidOCR is installed")
    if not screenshot.installed():
        ocr = Probe("screenshots", None, 'not read; pip install ".[ocr]" adds them')
    if not settings.online:
        return [Probe("outside sources", None, "turned off by CLAIMCOURT_NO_WEB"), ocr]
    outside = Outside(settings)
    asked = [_count(s.name, outside.within_time(s.search(_CLAIM))) for s in outside.searches]
    asked += [_outcome(feed.name, _feed(feed, settings)) for feed in outside.feeds]
    if site := outside.politifact:
        asked.append(_outcome(site.name, _politifact(site)))
    if site := outside.wikidata:
        asked.append(_count(site.name, official_accounts(site, "World Health Organization")))
    if site := outside.bluesky:
        asked.append(_count(site.name, author_feed(site, Account("", "bluesky", "bsky.app"), None)))
    off = [ocr]
    if (site := outside.google) and google_key:
        trusted = settings.trusted_publishers
        asked.append(_count(site.name, fact_checks(site, google_key, _CLAIM, trusted)))
    else:
        off.append(Probe(GOOGLE, None, "not used; set CLAIMCOURT_GOOGLE_KEY to use it"))
    try:
        return [*await asyncio.gather(*asked), *off]
    finally:
        await outside.close()


async def _outcome(source: str, asking: Awaitable[str]) -> Probe:
    try:
        return Probe(source, True, await asking)
    except (SourceError, politifact.LayoutError) as error:
        return Probe(source, False, str(error))


async def _count(source: str, asking: Awaitable[Sized]) -> Probe:
    async def counted() -> str:
        return f"answered a test query; results: {len(await asking)}"

    return await _outcome(source, counted())


async def _feed(site: Service, settings: SourceSettings) -> str:
    items, _ = await read_feed(site, site.base, None)
    if items and not any(is_on(item.link, settings.trusted_publishers) for item in items):
        raise SourceError("its feed links to no site in sources.trusted_publishers")
    return f"items in its feed: {len(items)}"


async def _politifact(site: Service) -> str:
    """The feed and then a page, since it is the page's layout that changes."""
    items, _ = await read_feed(site, site.base + politifact.FEED, None)
    links = [link for item in items if (link := politifact.ruling_link(item.link, site.base))]
    if not links:
        raise SourceError("its feed lists no fact-checks")
    check = politifact.read_ruling((await site.get(links[0])).text(), links[0])
    return f"fact-checks in its feed: {len(links)}" + ("; the newest was read" if check else "")
