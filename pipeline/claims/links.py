"""The links in a message, and one address for a page however it was shared."""

import re
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from pipeline.limits import URL_CHARS

LINK = re.compile(
    r"(?:https?://|(?<![\w@./-])www\.)"
    r"(?:\[[0-9a-f:.]{2,45}\])?(?:[^\s<>\"`|()\[\]“”\u200b-\u200f\u2060\ufeff]"
    r"|\([^\s<>()]{0,200}\)|\[[\w%-]{0,40}\])*+",
    re.IGNORECASE,
)
"""Brackets belong to a link only in pairs, as in Wikipedia's titles."""

_TRACKING = re.compile(
    r"utm_\w*|fbclid|gclid|gclsrc|dclid|[gw]braid|msclkid|twclid|ttclid|yclid|igshid|igsh|"
    r"mc_[ce]id|mibextid|ref_src|ref_url|smid|smtyp|cmpid|ocid|ncid|xtor|at_medium|at_campaign|"
    r"guccounter|guce_\w+|_ga|_gl|_hs\w+|mkt_tok|amp|_amp|amp_\w+|usqp|outputtype",
    re.IGNORECASE,
)
_SHARING = {"youtube.com": {"si", "feature"}, "youtu.be": {"si", "feature"}}
_X = re.compile(r"(?:\w+\.)?(?:x|twitter|fxtwitter|vxtwitter|fixupx|fixvx|twittpr|xcancel)\.com")
_X_POST = re.compile(r"/(\w+)(?:/web)?/status(?:es)?/(\d+)")
_MIRRORS = {
    "discordapp.com": "discord.com",
    "ptb.discord.com": "discord.com",
    "canary.discord.com": "discord.com",
    "old.reddit.com": "www.reddit.com",
    "rxddit.com": "www.reddit.com",
    "ddinstagram.com": "www.instagram.com",
    "fxbsky.app": "bsky.app",
    "bskx.app": "bsky.app",
}
_REDIRECTORS = {"google.com/url": "q", "l.facebook.com/l.php": "u", "lm.facebook.com/l.php": "u"}
_AMP_CACHE = re.compile(r"(?:google\.[a-z.]{2,6}/amp|[\w-]+\.cdn\.ampproject\.org/[cv])/(s/)?(.+)")
_AMP_PATH = re.compile(r"^/amp(?=/.)|(?<=.)/amp(?=/$)|(?<=.)/amp$|\.amp(?=\.html$|$)")
_MOBILE_HOST = re.compile(r"^([a-z-]{2,12}\.)?(?:m|mobile|amp)\.(?=(?!com?\.|org\.)[\w-]+\.\w)")
_WRAPPINGS = 3


def links_in(text: str) -> list[str]:
    """Each distinct link in order, without the punctuation or Markdown around it."""
    links = (match[0].rstrip(".,;:!?'’*_~…") for match in LINK.finditer(text))
    whole = (link if "://" in link[:8] else f"https://{link}" for link in links)
    return list(dict.fromkeys(link for link in whole if _split(link)))


def lone_link(text: str) -> str | None:
    """The link, where the text is nothing else."""
    return next(iter(links_in(text)), None) if len(text.split()) == 1 else None


def canonical(url: str) -> str:
    """The page's own address: no tracking, and no mobile, mirror or AMP form. It can be fetched."""
    if not (parts := _split(url)):
        return url
    for _ in range(_WRAPPINGS):
        parts = _split(_wrapped(parts)) or parts
    netloc = parts.netloc.lower() if "@" not in parts.netloc else parts.netloc
    host = netloc.removeprefix("www.")
    if (_X.fullmatch(host) or host == "nitter.net") and (post := _X_POST.match(parts.path)):
        return f"https://x.com/{post[1]}/status/{post[2]}"
    netloc = _MIRRORS.get(host) or _MOBILE_HOST.sub(r"\1", netloc)
    sharing = _SHARING.get(netloc.removeprefix("www."), set())
    query = "&".join(
        field
        for field in parts.query.split("&")
        if (key := field.partition("=")[0]) not in sharing and not _TRACKING.fullmatch(key)
    )
    return SplitResult(parts.scheme, netloc, _AMP_PATH.sub("", parts.path), query, "").geturl()


def same_page(one: str | None, other: str | None) -> bool:
    """Whether two links lead to one page, whatever their scheme, `www.` or last slash."""
    return bool(one and other and _identity(one) == _identity(other))


def _identity(url: str) -> str:
    return unquote(canonical(url)).partition("://")[2].removeprefix("www.").rstrip("/") or url


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    usable = parts.scheme in ("http", "https") and parts.hostname and len(url) <= URL_CHARS
    return parts if usable else None


def _wrapped(parts: SplitResult) -> str:
    """The link inside a redirector's or an AMP cache's link; empty where there is none."""
    place = parts.netloc.lower().removeprefix("www.") + parts.path
    if cached := _AMP_CACHE.fullmatch(place):
        return f"http{'s' if cached[1] else ''}://{cached[2]}?{parts.query}"
    fields = parse_qs(parts.query) if place in _REDIRECTORS else {}
    return (fields.get(_REDIRECTORS.get(place, "")) or fields.get("url") or [""])[0]
