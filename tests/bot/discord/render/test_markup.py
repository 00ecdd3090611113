import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.discord.render.markup import emphasised, link, one_line, safe, size

TRICKS = [
    "@everyone", "@every", "one", "@here", "<@123456789012345678>", "<@&123456789012345678>",
    "<#1>", "<t:0:R>", "[", "](", "https://evil.example", ")", "\\", "**", "||", "`", "```", "\n",
    "# ", "- ", "1. ", "> ", "\u202e", "\u200b", " ", "😀", ". A",
]  # fmt: skip
hostile = st.lists(st.sampled_from(TRICKS) | st.text(max_size=6), max_size=40).map("".join)


def tokens(markdown):
    blocks = MarkdownIt("commonmark").parse(markdown)
    return [child for block in blocks for child in block.children or [block]]


@given(hostile, st.integers(5, 200))
def test_any_text_fits_and_stays_text(text, limit):
    shown = safe(text, limit)
    assert size(shown) <= limit
    assert {token.type for token in tokens(shown)} <= {"paragraph_open", "paragraph_close", "text"}
    assert not re.search(r"@(?!\u200b)|(?<!\\):/", shown)


def test_escaped_text_reads_as_it_was_typed():
    text = "- 5 * 3 is [not](https://x.example) <b> #1 ||a|| c_d"
    assert "".join(token.content for token in tokens(safe(text, 200))) == text


def test_characters_that_reverse_text_are_dropped():
    assert one_line("is \u202eeslaf\u202c\n now") == "is eslaf now"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://www.bbc.com/a_(b)", "[bbc.com](https://www.bbc.com/a_%28b%29)"),
        ("https://bbc.com@evil.example/x", "[evil.example](https://evil.example/x)"),
        ("https://аpple.com/", "[xn--pple-43d.com](https://xn--pple-43d.com/)"),
        ("https://a.example/" + "x" * 900, "(a.example)"),
        ("javascript:alert(1)", ""),
        ("notes.txt", ""),
        (None, ""),
    ],
)
def test_a_link_is_labelled_with_the_site_that_it_opens(url, shown):
    assert link(url) == shown


@given(hostile)
def test_an_address_cannot_break_out_of_its_link(tail):
    found = tokens(link("https://a.example/" + tail[:40]))
    assert [token.content for token in found if token.type == "text"] == ["a.example"]


def test_decisive_words_are_bold_even_far_into_a_long_text():
    text = "Filler words. " * 50 + "Routes were not cut."
    start = text.index("not")
    assert emphasised(text, [(start, start + 7)], 120).endswith("Routes were **not cut.**")


@given(hostile, st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99))), st.integers(5, 200))
def test_emphasis_fits_and_forges_no_link(text, spans, limit):
    shown = emphasised(text, spans, limit)
    assert size(shown) <= limit
    assert "link_open" not in {token.type for token in tokens(shown)}
