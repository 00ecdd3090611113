"""An article's own text, or the reason that a page has none."""

import re
from collections.abc import Sized
from dataclasses import replace
from itertools import islice

import trafilatura
from lxml import etree  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]
from trafilatura.settings import Document

from pipeline.limits import DOCUMENT_SECONDS, REPORT_CHARS, TEXT_CHARS, Refused, require_within
from pipeline.sources.documents.reading import read_document
from pipeline.sources.documents.types import BadFile
from pipeline.sources.excerpt import excerpt
from pipeline.sources.fields import day_in, is_on
from pipeline.sources.page import Kind, Page, Unreadable
from pipeline.sources.walls import LOGIN, THIN, hinted_wall, is_notice, is_wall_title, wall_in

MOST_TAGS = 60_000
"""Extraction cannot be interrupted, so its input is bounded. Long articles have a few thousand."""
_MOST_ATTRIBUTES = 200
_TITLE_CHARS = 300
_TAG = re.compile(r"<[a-zA-Z]")
_PASSWORD = re.compile(r"""<input\b[^<>]*\btype=["']?password""", re.IGNORECASE)
_EMPTY = "it has no text of its own"
_WIKI = 'name="generator" content="MediaWiki'


def read_article(page: str, url: str) -> Page:
    """Raises `Refused`, so that no verdict is ever given on an error page."""
    note = None
    if document := extracted(page):
        note = _cut(document.text or "", TEXT_CHARS)
        document.text = _relevant(document.text or "", document.title or "", TEXT_CHARS)
    return replace(article_in(document, page, url, TEXT_CHARS), note=note)


def article_in(document: Document | None, page: str, url: str, longest: int) -> Page:
    """What was extracted from a page, less its notices, and cut at `longest` characters."""
    title = ((document.title if document else None) or "")[:_TITLE_CHARS]
    whole = ((document.text if document else None) or "")[:longest]
    if reason := wall_in(whole):
        raise Unreadable(reason)
    text = "\n".join(p for p in whole.splitlines() if len(p) > THIN or not is_notice(p))
    if len(text) < THIN and _PASSWORD.search(page) and "<article" not in page:
        raise Unreadable(LOGIN)
    if is_wall_title(title) and len(text) < 5 * THIN:
        raise Unreadable("it shows a login or error page")
    if document is None or len(text.split()) < 4 or ("<script" in page and _is_shell(text, title)):
        raise Unreadable(hinted_wall(page) or _EMPTY)
    # A wiki gives the day that the article was begun, which says nothing of its present text.
    undated = _WIKI in page or is_on(url, ("wikipedia.org",))
    date = None if undated else day_in(document.date)
    return Page(Kind.ARTICLE, text, url, title or None, date=date, by_paragraph=True)


def read_text(text: str, url: str, longest: int = TEXT_CHARS) -> Page:
    text, note = text.strip(), _cut(text, longest)
    text = _relevant(text, text[:_TITLE_CHARS].partition("\n")[0], longest)
    if reason := wall_in(text) if text else _EMPTY:
        raise Unreadable(reason)
    return Page(Kind.ARTICLE, text, url, note=note)


def read_file(data: bytes, url: str | None, seconds: float = DOCUMENT_SECONDS) -> Page:
    """A PDF or a .docx, whole. With a `url` it is that site's article."""
    try:
        document = read_document(data, seconds)
    except BadFile as fault:
        raise Refused(f"Could not read that {'link' if url else 'file'}: {fault}.") from None
    kind = Kind.ARTICLE if url else Kind.DOCUMENT
    return Page(kind, document.text, url, note=document.note, by_paragraph=document.by_paragraph)


def body_of(page: str) -> str:
    document = extracted(page)
    return ((document.text if document else None) or "")[:TEXT_CHARS]


def opening_of(page: str) -> str:
    """As many of a page's elements as can be read in a second or two."""
    beyond = next(islice(_TAG.finditer(page), MOST_TAGS // 2, None), None)
    return page[: beyond.start()] if beyond else page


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


def extracted(page: str | HtmlElement) -> Document | None:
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


def _relevant(text: str, title: str, longest: int) -> str:
    """Of a text past the limit, the opening and the lines nearest to its title."""
    return excerpt(text[:REPORT_CHARS], title[:_TITLE_CHARS], longest)


def _cut(text: str, longest: int) -> str | None:
    over = f"It is longer than the limit of {longest:,} characters, so parts were left out."
    return over if len(text) > longest else None


def _is_shell(text: str, title: str) -> bool:
    """Whether a script was meant to fill the page: it has a few labels and no sentence."""
    return len(text) < 80 and not re.search(r"\w[.!?][\"'”’]?(?:\s|$)", text.replace(title, ""))
