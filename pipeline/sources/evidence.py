"""A page as the judge reads it: a paragraph, heading, list item or table row on each line."""

import re
from dataclasses import replace

from lxml.html import HtmlElement  # type: ignore[import-untyped]
from trafilatura import load_html

from pipeline.limits import TEXT_CHARS
from pipeline.sources.article import (
    article_in,
    extracted,
    opening_of,
    read_file,
    read_text,
    require_simple,
)
from pipeline.sources.documents.reading import MEDIA_TYPES, is_packed
from pipeline.sources.fetcher import Response
from pipeline.sources.page import Page, Unreadable
from pipeline.sources.smallprint import small_print
from pipeline.sources.tables import LINE_END, write_out_tables

TYPES = ("text/html", "application/xhtml+xml", "text/plain", *MEDIA_TYPES)
_DOCUMENT_SECONDS = 5
_PAGE_CHARS = 2 * TEXT_CHARS
_SPACE = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")
_WIKI_CLUTTER = ("reference", "references", "mw-editsection", "navbox", "hatnote", "sidebar")
_UNSHOWN = "//table//style|//table//script|//table//*[@hidden or contains(@style, 'display:none')]"


def read_evidence(response: Response) -> Page:
    """Raises `Refused` where there is nothing to read. A long page is cut."""
    if response.status != 200 or response.content_type not in TYPES:
        raise Unreadable("it gave no web page")
    if is_packed(response.body):
        return read_file(response.body, response.url, _DOCUMENT_SECONDS)
    if response.content_type in MEDIA_TYPES:
        raise Unreadable("it gave no document")
    if response.content_type == "text/plain":
        page = read_text(response.text(), response.url, _PAGE_CHARS)
        return replace(page, text=_unwrapped(page.text))
    return read_markup(response.text(), response.url)


def read_markup(markup: str, url: str) -> Page:
    markup = opening_of(markup)
    require_simple(markup)
    tree = load_html(markup if "<html" in markup[:5000].lower() else f"<html>{markup}")
    if tree is None:
        raise Unreadable("it gave no web page")
    _tidy(tree)
    footnote = small_print(tree)
    write_out_tables(tree)
    _mark_lines(tree)
    if document := extracted(tree):
        lines = (document.text or "").replace(LINE_END, "\n").splitlines()
        document.text = _unwrapped("\n".join(line for line in lines if line.strip(" -")))
        document.title = (document.title or "").replace(LINE_END, "").strip()
    page = article_in(document, markup, url, _PAGE_CHARS)
    return page if footnote in page.text else replace(page, text=f"{page.text}\n{footnote}")


def _tidy(tree: HtmlElement) -> None:
    """Drop what is not prose, and the line breaks of the markup, which a browser does not show."""
    clutter = tree.xpath(_UNSHOWN)
    for article in tree.find_class("mw-parser-output")[:2]:
        clutter += [element for name in _WIKI_CLUTTER for element in article.find_class(name)]
    for element in clutter:
        element.clear(keep_tail=True)
        element.tag = "span"
    for element in tree.iter("*"):
        if element.text and element.tag not in ("pre", "script"):
            element.text = _SPACE.sub(" ", element.text)
        if element.tail:
            element.tail = _SPACE.sub(" ", element.tail)


def _mark_lines(tree: HtmlElement) -> None:
    """On a short page trafilatura falls back on bare text, so the structure goes into the text."""
    for item in tree.iter("li"):
        item.text = f"{LINE_END}- {item.text or ''}"


def _unwrapped(text: str) -> str:
    """A line that starts in lower case goes on from one that has not ended."""
    lines: list[list[str]] = [[]]
    for line in (" ".join(line.split()) for line in text.splitlines()):
        ended = not lines[-1] or lines[-1][-1].endswith((".", "!", "?", ":", "|"))
        if ended or not line[:1].islower():
            lines.append([])
        if line:
            lines[-1].append(line)
    return "\n".join(" ".join(line) for line in lines if line)
