"""The [sources] section: where evidence comes from."""

import datetime as dt
import os
import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator
from yarl import URL

from bot.settings.section import Duration, Section
from pipeline.claims.links import canonical
from pipeline.sources.fields import is_on
from pipeline.sources.publishers import PUBLISHERS

_SITE = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63}){0,126}")


def _address(url: str) -> str:
    parts = urlsplit(url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname):
        raise ValueError('must be a web address, e.g. "https://example.org"')
    return url


def _host(host: str) -> str:
    if not host or "/" in host or " " in host:
        raise ValueError('must be a host\'s name with no "https://", e.g. "example.org"')
    return host.lower()


def _site(typed: str) -> str:
    """The host alone, as `site_of` gives it, from "https://www.Example.org/" and the like."""
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        name = (parts.hostname or "").removeprefix("*.").strip(".")
        host = URL.build(host=name).raw_host or ""
        whole = parts.path in ("", "/", "/*") and not (parts.query or parts.username or parts.port)
    except ValueError:
        host, whole = "", False
    if not (whole and _SITE.fullmatch(host)):
        raise ValueError('must be a whole site with no path or port, e.g. "example.org"')
    return host.removeprefix("www.")


def _contact(contact: str) -> str:
    if not (contact.isascii() and contact.isprintable()):
        raise ValueError('is sent in a header, so write it with no accents, e.g. "jo@example.org"')
    return contact


Address = Annotated[str, AfterValidator(_address)]
Base = Annotated[Address, AfterValidator(lambda url: url.rstrip("/"))]
Contact = Annotated[str, AfterValidator(_contact)]
Host = Annotated[str, AfterValidator(_host)]
Site = Annotated[str, AfterValidator(_site)]


class SourceSettings(Section):
    search: tuple[Literal["ddgs", "wikipedia", "searxng"], ...] = Field(
        ("ddgs", "wikipedia"),
        description='Where reports are sought: any of "ddgs", "wikipedia" and "searxng".',
    )
    pages: int = Field(
        6,
        ge=0,
        le=20,
        description="How many of the best results are read in full for a claim; 0 for snippets.",
    )
    prefer_sites: tuple[Site, ...] = Field(
        (), description="Sites that you trust, subdomains included. Their pages are read first."
    )
    block_sites: tuple[Site, ...] = Field(
        (), description="Sites that are never evidence, subdomains included."
    )
    contact: Contact = Field(
        "",
        description="Your e-mail address or site, sent in the User-Agent. With it, Wikipedia "
        "allows 200 requests a minute instead of 10.",
    )
    timeout: Duration = Field(
        dt.timedelta(seconds=10),
        gt=dt.timedelta(0),
        description="How long a link or a source may take before it is named as failed.",
    )
    allow_hosts: tuple[Host, ...] = Field(
        (),
        description='Private hosts whose links may be read, as "host" or "host:port". Anyone '
        "who can ask the bot can then read them.",
    )
    poll_interval: Duration = Field(
        dt.timedelta(minutes=15),
        gt=dt.timedelta(0),
        description="How often fact-checkers' feeds and official accounts are polled.",
    )
    crawl_delay: Duration = Field(
        dt.timedelta(seconds=10),
        description="The pause between requests to one fact-checker. PolitiFact asks for 10 s.",
    )
    backfill: bool = Field(
        True, description="Read PolitiFact's archive in the background, a page at a time."
    )
    feeds: tuple[Address, ...] = Field(
        (
            "https://www.snopes.com/feed/",
            "https://fullfact.org/feed/",
            "https://leadstories.com/atom.xml",
        ),
        description="Feeds whose pages carry ClaimReview markup.",
    )
    trusted_publishers: tuple[Host, ...] = Field(
        tuple(PUBLISHERS),
        description="Sites whose rulings are accepted from feeds, links and Google. Anyone can "
        "publish ClaimReview markup, so all others are ignored.",
    )
    politifact_url: Base = Field(
        "https://www.politifact.com", description='PolitiFact\'s address; "" turns its polls off.'
    )
    datacommons_url: Address = Field(
        "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json",
        description='The ClaimReview feed that `run` fills the index from; "" turns it off.',
    )
    searxng_url: Base = Field(
        "", description="Your own SearXNG, with the JSON format turned on in its settings."
    )
    wikipedia_url: Base = Field("https://en.wikipedia.org", description="Wikipedia's address.")
    wikidata_url: Base = Field(
        "https://www.wikidata.org",
        description='Where unknown names are looked up to find their accounts; "" turns it off.',
    )
    bluesky_url: Base = Field(
        "https://public.api.bsky.app", description='Bluesky\'s public API; "" turns it off.'
    )
    google_url: Base = Field(
        "https://factchecktools.googleapis.com",
        description="Google's Fact Check API, used where CLAIMCOURT_GOOGLE_KEY is set.",
    )
    oembed_url: Base = Field(
        "https://publish.x.com", description="Where links to X posts are read without X's keys."
    )

    @property
    def online(self) -> bool:
        """False where CLAIMCOURT_NO_WEB turns every outside source off."""
        return os.environ.get("CLAIMCOURT_NO_WEB", "").strip().lower() in ("", "0", "false", "no")

    @property
    def fills(self) -> bool:
        """Whether the index is filled from Data Commons' feed."""
        return bool(self.online and self.datacommons_url)

    def trusts(self, url: str) -> bool:
        return is_on(url, self.trusted_publishers) and not self.blocks(url)

    def blocks(self, url: str | None) -> bool:
        """Whether a link is on a blocked site, or is an AMP or redirector's link to one."""
        sites = self.block_sites
        return bool(url and sites and (is_on(url, sites) or is_on(canonical(url), sites)))

    @model_validator(mode="after")
    def _searches_have_addresses(self) -> Self:
        for name, url in (("searxng", self.searxng_url), ("wikipedia", self.wikipedia_url)):
            if name in self.search and not url:
                raise ValueError(f'search names "{name}", so {name}_url must be set')
        return self

    @model_validator(mode="after")
    def _no_site_is_in_both_lists(self) -> Self:
        if both := sorted(set(self.prefer_sites) & set(self.block_sites)):
            raise ValueError(f'prefer_sites and block_sites both name "{both[0]}"; keep it in one')
        return self
