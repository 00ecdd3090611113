"""PolitiFact's pages, in the layout of 2026 and in the one before it."""

import datetime as dt
import re
from urllib.parse import parse_qs, urlsplit

from bs4 import BeautifulSoup, Tag

from pipeline.limits import CLAIM_CHARS
from pipeline.sources.article import body_of
from pipeline.sources.fields import day_in, is_english, text_of
from pipeline.sources.rulings import FLIPS, parse_ruling, ruling_name
from pipeline.types import FactCheck

FEED = "/rss/factchecks/"
SITEMAP = "/wp-sitemap.xml"
LIST = "/factchecks/list/"

_RULING_PATH = re.compile(r"/factchecks/(\d{4})/([a-z]{3})/(\d\d?)/[\w%-]+/[\w%-]+", re.ASCII)
_SITEMAP_PATH = re.compile(r"/wp-sitemap-posts-factcheck_post-\d+\.xml")
_METER_FILE = re.compile(r"meter-([a-z-]{1,40}?)(?:-th|-\d+x\d+)?\.\w+$")
_QUOTE = ".pf-statement-quote, .m-statement__quote"
_METER = ".pf-statement-meter img, .m-statement__meter img"
_SPEAKER = ".pf-statement-person, .m-statement__name"
_STATED = ".pf-statement-date, .m-statement__desc"
_ASIDES = ".o-pick, .artembed, .pf-post-list-item, .m-statement, #sources"


class LayoutError(Exception):
    """A page no longer reads as it should. The message names the part that is wrong."""


def ruling_link(link: str, base: str) -> str | None:
    """The one address of the ruling that a link names, with or without `www`; else None."""
    found = _RULING_PATH.search(link)
    return f"{base}{found[0]}/" if found else None


def day_of_link(link: str) -> dt.date | None:
    found = _RULING_PATH.search(link)
    return day_in(f"{found[3]} {found[2].title()} {found[1]}") if found else None


def read_ruling(page: str, url: str) -> FactCheck | None:
    """None for a page in Spanish, which repeats an English one. A flip has no `rating`."""
    soup = BeautifulSoup(page, "lxml")
    if soup.html and not is_english(soup.html.get("lang")):
        return None
    quote = soup.select_one(_QUOTE)
    # A related check links to its own page. The statement under review does not.
    if quote is None or quote.name == "a" or quote.select_one("a[href*='/factchecks/']"):
        raise LayoutError("no statement was found")
    statement = _text([quote])
    if not 0 < len(statement) <= 2 * CLAIM_CHARS:
        raise LayoutError("the statement is empty or too long")
    ruling = _ruling(_beside(quote, _METER))
    heading = soup.select_one("meta[property='og:title']")
    title = text_of(str(heading.get("content", ""))) if heading else _text(soup.select("h1"))
    return FactCheck(
        url=url,
        statement=statement,
        rating=parse_ruling(ruling),
        ruling=ruling,
        speaker=_text(_beside(quote, _SPEAKER)) or None,
        stated=day_in(_text(_beside(quote, _STATED))),
        published=day_of_link(url),
        title=title.removeprefix("PolitiFact - ").removesuffix(" - PolitiFact") or None,
        text=_article(soup) or None,
    )


def read_index(page: str, url: str, base: str) -> list[str]:
    """What a sitemap or a list names: rulings and further indexes, the newest last."""
    if urlsplit(url).path == LIST:
        soup = BeautifulSoup(page, "lxml")
        anchors = soup.select("a.pf-statement-quote, .m-statement__quote a")
        links = [str(anchor.get("href")) for anchor in reversed(anchors)]
        number = int(parse_qs(urlsplit(url).query).get("page", ["1"])[0]) + 1
        more = re.search(rf"[?&;/]paged?[=/]{number}\b", page)
        indexes = [f"{base}{LIST}?page={number}"] if more else []
    else:
        links = re.findall(r"<loc>([^<]*)</loc>", page)
        indexes = [base + found[0] for link in links if (found := _SITEMAP_PATH.search(link))]
    rulings = [ruling for link in links if (ruling := ruling_link(link, base))]
    if not (rulings or indexes):
        raise LayoutError("it lists no fact-checks")
    return indexes + rulings


def _beside(quote: Tag, selector: str) -> list[Tag]:
    """The parts of a statement's own block, never those of a related check."""
    for block in quote.parents:
        if len(block.select(_QUOTE, limit=2)) > 1 or block.select_one(".pf-post-list-item"):
            break
        if found := block.select(selector):
            return list(found)
    return []


def _ruling(images: list[Tag]) -> str:
    # The blurred placeholder of the earlier layout says alt="true" whatever the ruling is.
    meters = [
        image for image in images if "c-image__thumb" not in image.get_attribute_list("class")
    ]
    labels = [str(image.get("alt", "")) for image in meters]
    labels += [name for image in meters for name in _METER_FILE.findall(str(image.get("src")))]
    known = {ruling_name(x) for x in labels if parse_ruling(x) or ruling_name(x) in FLIPS}
    if len(known) != 1:
        raise LayoutError("its meter shows two rulings" if known else "no known ruling was found")
    return known.pop()


def _article(soup: BeautifulSoup) -> str:
    for aside in soup.select(_ASIDES):
        aside.extract()
    paragraphs = (_text([paragraph]) for paragraph in soup.select(".m-textblock p"))
    return "\n".join(filter(None, paragraphs)) or body_of(str(soup))


def _text(tags: list[Tag]) -> str:
    return text_of(tags[0].decode_contents()) if tags else ""
