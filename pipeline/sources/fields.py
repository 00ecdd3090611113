"""Text, dates and addresses as outside services write them."""

import datetime as dt
import html
import re
from collections.abc import Collection
from contextlib import suppress

from dateutil import parser
from yarl import URL

from pipeline.limits import URL_CHARS
from pipeline.types import site_of

_BREAK = re.compile(r"</?(?:p|br|div|li|h\d|tr|td|blockquote)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|&#\d{9,};?")
_DAY = re.compile(
    r"\d{4}[-/]\d\d?[-/]\d\d?|[A-Z][a-z]{2,8}\.? \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}"
)
# A browser ends the host at a backslash and Python does not, so the two would see different sites.
_WEB = re.compile(r"https?://(?![^/?#]*\\)[^\s\x00-\x1f\ud800-\udfff]+")


def text_of(markup: str) -> str:
    """One line of plain text from a fragment of HTML."""
    text = html.unescape(_TAG.sub("", _BREAK.sub(" ", markup)))
    # JSON can spell half a surrogate pair, which SQLite cannot store.
    return " ".join(text.encode("utf-8", "ignore").decode().split())


def day_in(text: str | None) -> dt.date | None:
    """The first whole date in a text. A partial one is no date: its day would be invented."""
    if found := _DAY.search(text or ""):
        with suppress(ValueError, OverflowError):
            return parser.parse(found[0]).date()
    return None


def is_web(url: str) -> bool:
    """Whether an address is fit to be cited as a link."""
    return len(url) <= URL_CHARS and bool(_WEB.fullmatch(url) and site_of(url))


def is_on(url: str, sites: Collection[str]) -> bool:
    """Whether an address is on one of these sites, or on a subdomain of one."""
    if not is_web(url):
        return False
    hosts = [site_of(url)]
    with suppress(ValueError):
        hosts.append(URL.build(host=hosts[0]).raw_host or "")
    endings = tuple(f".{site.removeprefix('www.')}" for site in sites)
    return any(f".{host}".rstrip(".").endswith(endings) for host in hosts)


def is_english(language: object) -> bool:
    """A page that declares no language is given the benefit of the doubt."""
    return str(language or "en").strip().lower().startswith("en")
