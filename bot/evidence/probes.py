"""One real request to each source, for `claimcourt doctor`."""

import asyncio
import datetime as dt
import io
from collections.abc import Awaitable, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.evidence.official import is_blocked
from bot.evidence.outside import GOOGLE, Outside
from bot.settings.sources import SourceSettings
from pipeline.limits import Refused
from pipeline.sources import datacommons, politifact, screenshot
from pipeline.sources.article import require_simple
from pipeline.sources.bluesky import author_feed
from pipeline.sources.claimreview import claim_reviews
from pipeline.sources.feeds import press_releases, read_feed
from pipeline.sources.fetcher import Fetcher, FetchError, Response
from pipeline.sources.fields import is_on
from pipeline.sources.google import fact_checks
from pipeline.sources.service import Refusal, Service, SourceError
from pipeline.sources.wikidata import official_accounts
from pipeline.sources.x import read_post
from pipeline.types import Account, FactCheck, site_of

_CLAIM = "The Great Wall of China is visible from space"
_POST = "https://x.com/jack/status/20"
_PAGES_TRIED = 3
"""Fact-checkers' feeds also carry essays, and each page costs a `crawl_delay`."""
_PRESS_FEEDS = 20
_SAMPLE_BYTES = 2**18


@dataclass(frozen=True, slots=True)
class Probe:
    source: str
    ok: bool | None
    """None where the source is turned off, or nothing could be shown either way."""
    detail: str


async def probe(
    settings: SourceSettings, google_key: str | None = None, accounts: Sequence[Account] = ()
) -> list[Probe]:
    """The first few press feeds among `accounts` are tried too."""
    ocr = Probe("screenshots", True, "RapidOCR is installed")
    if not screenshot.installed():
        ocr = Probe("screenshots", None, 'not read; pip install ".[ocr]" adds them')
    if not settings.online:
        return [Probe("outside sources", None, "turned off by CLAIMCOURT_NO_WEB"), ocr]
    outside = Outside(settings)
    asked = [_count(s.name, outside.within_time(s.search(_CLAIM))) for s in outside.searches]
    asked += [_feed(feed, settings) for feed in outside.feeds]
    if site := outside.politifact:
        asked.append(_outcome(site.name, _politifact(site)))
    if settings.fills:
        sampled = outside.within_time(_commons(outside.fetcher, settings))
        asked.append(_outcome(datacommons.NAME, sampled))
    if site := outside.wikidata:
        asked.append(_count(site.name, official_accounts(site, "World Health Organization")))
    if site := outside.bluesky:
        asked.append(_count(site.name, author_feed(site, Account("", "bluesky", "bsky.app"), None)))
    if outside.oembed.base:
        asked.append(_outcome(outside.oembed.name, _oembed(outside.oembed)))
    feeds = {a.handle: a for a in accounts if a.platform == "rss" and not is_blocked(a, settings)}
    asked += [_press(outside.press(), account) for account in [*feeds.values()][:_PRESS_FEEDS]]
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
    except (SourceError, FetchError, politifact.LayoutError) as error:
        return Probe(source, False, str(error))


async def _count(source: str, asking: Awaitable[Sized]) -> Probe:
    async def counted() -> str:
        return f"answered a test query; results: {len(await asking)}"

    return await _outcome(source, counted())


async def _feed(site: Service, settings: SourceSettings) -> Probe:
    """The feed and then its pages, since the rulings are in their markup."""
    try:
        items, _ = await read_feed(site, site.base, None)
    except SourceError as error:
        return Probe(site.name, False, str(error))
    links = [item.link for item in items if is_on(item.link, settings.trusted_publishers)]
    if items and not links:
        return Probe(site.name, False, "its feed links to no site in sources.trusted_publishers")
    listed, tried, faults = f"items in its feed: {len(items)}", links[:_PAGES_TRIED], []
    for link in tried:
        try:
            if await asyncio.to_thread(_rulings, await site.get(link)):
                return Probe(site.name, True, f"{listed}; a page's ClaimReview was read")
        except (SourceError, Refused) as error:
            faults.append(error)
    if faults and len(faults) == len(tried):
        return Probe(site.name, False, f"{listed}, but its pages cannot be read: {faults[0]}")
    return Probe(site.name, None, f"{listed}, but the newest have no ClaimReview, so no rulings")


def _rulings(response: Response) -> list[FactCheck]:
    page = response.text()
    require_simple(page)
    return claim_reviews(page, response.url)


async def _commons(fetcher: Fetcher, settings: SourceSettings) -> str:
    """Only the opening of the feed is downloaded."""
    sample = b""
    async with fetcher.stream(settings.datacommons_url, {}, fetcher.timeout) as reply:
        if reply.status != 200:
            raise Refusal(reply.status)
        while len(sample) < _SAMPLE_BYTES and (chunk := await reply.content.read(_SAMPLE_BYTES)):
            sample += chunk
    file: io.BufferedReader = io.BufferedReader(io.BytesIO(sample))
    urls = []
    with suppress(datacommons.Malformed):
        for record in filter(None, datacommons.records(file, dt.datetime.now(dt.UTC).date())):
            urls.append(record.check.url)
    if not urls:
        raise SourceError("it did not answer with ClaimReview; check sources.datacommons_url")
    return f"rulings in its opening: {len(urls)}; trusted: {sum(map(settings.trusts, urls))}"


async def _oembed(site: Service) -> str:
    try:
        await read_post(_POST, _POST.rpartition("/")[2], None, site)
    except Refused:
        raise SourceError("it did not give a public post, so links to X need X's keys") from None
    return "a public post was read"


async def _press(site: Service, account: Account) -> Probe:
    async def read() -> str:
        items, _ = await read_feed(site, account.handle, None)
        releases = press_releases(items, account)
        if items and not releases:
            raise SourceError("its items have no dates, so none is used")
        return f"releases: {len(releases)}"

    found = await _outcome(site_of(account.handle), read())
    return replace(found, detail=f"{account.name}'s press feed: {found.detail}")


async def _politifact(site: Service) -> str:
    """The feed and then a page, since it is the page's layout that changes."""
    items, _ = await read_feed(site, site.base + politifact.FEED, None)
    links = [link for item in items if (link := politifact.ruling_link(item.link, site.base))]
    if not links:
        raise SourceError("its feed lists no fact-checks")
    check = politifact.read_ruling((await site.get(links[0])).text(), links[0])
    return f"fact-checks in its feed: {len(links)}" + ("; the newest was read" if check else "")
