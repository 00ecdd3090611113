"""What a site says of itself in a footer or a disclaimer, where a satire site owns up."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree  # type: ignore[import-untyped]
from lxml.html import HtmlElement  # type: ignore[import-untyped]

from pipeline.sources.walls import is_notice

_SENTENCES = 2
_CHARS = 300
_PLACES = 4
_PLACE_CHARS = 20_000
_TEASERS = 4
"""A footer with more sentences than this advertises other stories, which are not this page's."""
_NAMED = "contains(translate(concat(@class, ' ', @id), 'DF', 'df'), '{}')"
_SHOWN = "//body//*[{}][not(ancestor::blockquote)]"
_DISCLAIMERS = etree.XPath(_SHOWN.format(_NAMED.format("disclaimer")))
_FOOTERS = etree.XPath(
    _SHOWN.format(f"self::footer or @role='contentinfo' or {_NAMED.format('footer')}")
)
_BLOCKS = ("p", "div", "li", "br", "section", "td", "h1", "h2", "h3", "h4", "h5", "h6")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z©])| [|·•] ")
_COPYRIGHT = re.compile(
    r"(?:(?:©|\(c\)|\bcopyright\b) ?){1,3}(?:\d{4}(?: ?[-–] ?\d{4})?)?|all rights reserved\.?", re.I
)
_OWNING_UP = re.compile(r"satir|parod|fiction|humou?r|spoof|entertainment purposes", re.I)


def small_print(tree: HtmlElement) -> str:
    """A sentence or two. Where a footer has more, those that own up to invention are chosen."""
    outermost = [f for f in _FOOTERS(tree)[-50:] if not _within_footer(f)]
    disclaimers = _distinct(_DISCLAIMERS(tree)[:_PLACES])
    footers = _distinct(outermost[-_PLACES:])
    owning_up = [sentence for sentence in disclaimers + footers if _OWNING_UP.search(sentence)]
    rest = disclaimers + (footers if len(footers) <= _TEASERS else [])
    sentences = list(dict.fromkeys(owning_up + rest))
    chosen = " ".join(sentences[:_SENTENCES])
    return chosen if len(chosen) <= _CHARS else sentences[0]


def _within_footer(element: HtmlElement) -> bool:
    return next(element.iterancestors("footer"), None) is not None


def _distinct(places: list[HtmlElement]) -> list[str]:
    return list(dict.fromkeys(sentence for place in places for sentence in _sentences(place)))


def _sentences(place: HtmlElement) -> Iterator[str]:
    place = deepcopy(place)
    etree.strip_elements(place, "script", "style", "form", "nav", "article", with_tail=False)
    links = {" ".join(link.text_content().split()) for link in place.iter("a")}
    for block in place.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    for line in place.text_content()[-_PLACE_CHARS:].splitlines():
        for piece in _SENTENCE_END.split(" ".join(line.split())):
            sentence = _COPYRIGHT.sub("", piece).strip(" ,-–—")
            if piece not in links and _is_statement(sentence) and not is_notice(sentence):
                yield sentence


def _is_statement(text: str) -> bool:
    """Menus, addresses and company names are told from sentences by their capitals."""
    prose = text.endswith(".") and sum(word.islower() for word in text.split()) >= 3
    return len(text) <= _CHARS and bool(prose or _OWNING_UP.search(text))
