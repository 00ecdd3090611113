"""An article's own text, or the reason that a page has none."""

import re
from collections.abc import Sized

import trafilatura
from lxml import etree  # type: ignore[import-untyped]
from trafilatura.settings import Document

from pipeline.limits import TEXT_CHARS, require_within
from pipeline.sources.fields import day_in
from pipeline.sources.page import Kind, Page, Unreadable

MOST_TAGS = 60_000
"""Extraction cannot be interrupted, so its input is bounded. Long articles have a few thousand."""
_THIN = 400
"""With fewer characters of its own than this, a page that shows a wall is only the wall."""
_MOST_ATTRIBUTES = 200
_TITLE_CHARS = 300
_PASSWORD = re.compile(r"""<input\b[^<>]*\btype=["']?password""", re.IGNORECASE)
_EMPTY = "it has no text of its own"
_LOGIN = "it asks for a login or a subscription"
_WALLS = {
    "it needs JavaScript": r"(?:enable|turn on|activate|allow|requires?|needs?) (?:javascript|js)\b"
    r"|javascript (?:is|must be|has been|needs to be|seems to be) "
    r"(?:required|disabled|enabled|turned|not|needed|off)|(?:un)?supported browser",
    _LOGIN: r"(?:(?:log|sign) ?(?:in|up)|subscribe|register|create (?:an?|your) (?:free )?account)"
    r"(?: \w+){0,5} to (?:continue|read|view|see|access|keep|unlock)|(?:log|sign) ?in to your"
    r"|(?:must|need to|please) (?:be )?(?:log|sign)(?:ged|ed)? ?in|subscribers only"
    r"|(?:only|exclusively) (?:available )?(?:to|for) (?:\w+ )?subscribers"
    r"|forgot(?:ten)? (?:your )?password|already (?:a subscriber|have an account)",
    "it blocks automated readers": r"(?:verify(?:ing)?|confirm|prove) (?:that )?you(?: are|['’]re) "
    r"(?:a |not a )?(?:human|robot)|checking your browser|are you a robot|complete the captcha"
    r"|unusual (?:traffic|activity) from your|permission to access|you have been blocked",
    "it shows only a cookie notice": r"(?:we|site) uses? cookies|accept (?:all )?cookies",
}
_TITLES = re.compile(
    r"(?:^|[|–—·•/-] )(?:(?:log|sign) ?(?:in|up)(?: (?:to|or|into) [\w .]{1,24})?|just a moment"
    r"|access denied|attention required|(?:page )?not found|(?:error )?40[34](?: [\w ]{1,16})?"
    r"|before you continue[\w ]{0,20})[.!…]*(?:$| [|–—·•/-])",
    re.IGNORECASE,
)


def read_article(page: str, url: str) -> Page:
    """Raises `Refused`, so that no verdict is ever given on an error page."""
    document = _extracted(page)
    title = ((document.title if document else None) or "")[:_TITLE_CHARS]
    paragraphs = ((document.text if document else None) or "").splitlines()
    walls = {paragraph: wall for paragraph in paragraphs if (wall := _wall(paragraph))}
    text = "\n".join(paragraph for paragraph in paragraphs if paragraph not in walls)
    if len(text) < _THIN:
        if walls:
            raise Unreadable(next(iter(walls.values())))
        if _PASSWORD.search(page) and "<article" not in page:
            raise Unreadable(_LOGIN)
    if _TITLES.search(title) and len(text) < 5 * _THIN:
        raise Unreadable("it shows a login or error page")
    if document is None or len(text.split()) < 4 or ("<script" in page and _is_shell(text, title)):
        raise Unreadable(_wall(page[:100_000], 100_000) or _EMPTY)
    require_within(len(text), TEXT_CHARS, "That page")
    return Page(Kind.ARTICLE, text, url, title or None, date=day_in(document.date))


def read_text(text: str, url: str) -> Page:
    require_within(len(text), TEXT_CHARS, "That page")
    if reason := _wall(text) if text.strip() else _EMPTY:
        raise Unreadable(reason)
    return Page(Kind.ARTICLE, text.strip(), url)


def body_of(page: str) -> str:
    document = _extracted(page)
    return ((document.text if document else None) or "")[:TEXT_CHARS]


def require_simple(page: str) -> None:
    """Refuse a page that would keep a thread busy for minutes, without building its tree."""
    census = _Census()
    parser = etree.HTMLParser(target=census, encoding="utf-8")
    # The first tag spares lxml an empty document, which it rejects.
    etree.fromstring(b"<html>" + page.encode("utf-8", "ignore"), parser)
    require_within(census.elements, MOST_TAGS, "That page", "elements")
    require_within(census.attributes, 5 * MOST_TAGS, "That page", "attributes")
    # Building an element costs the square of the number of its attributes.
    require_within(census.widest, _MOST_ATTRIBUTES, "An element of that page", "attributes")


class _Census:
    elements = attributes = widest = 0

    def start(self, tag: str, attributes: Sized) -> None:
        self.elements += 1
        self.attributes += len(attributes)
        self.widest = max(self.widest, len(attributes))

    def close(self) -> None:
        pass


def _extracted(page: str) -> Document | None:
    document = trafilatura.bare_extraction(
        page,
        fast=True,
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        prune_xpath=["//noscript", "//nav"],
        # The extensive search guesses from copyright lines, and a wrong date is worse than none.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    return document if isinstance(document, Document) else None


def _wall(text: str, longest: int = _THIN) -> str | None:
    """What a notice says stands in the reader's way. A long paragraph is prose, not a notice."""
    if len(text) > longest:
        return None
    return next((why for why, sign in _WALLS.items() if re.search(sign, text, re.IGNORECASE)), None)


def _is_shell(text: str, title: str) -> bool:
    """Whether a script was meant to fill the page: it has a few labels and no sentence."""
    return len(text) < 80 and not re.search(r"\w[.!?][\"'”’]?(?:\s|$)", text.replace(title, ""))
