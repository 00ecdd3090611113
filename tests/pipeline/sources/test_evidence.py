import gzip
import json
import re

import pytest

from pipeline.sources.article import MOST_TAGS, read_article
from pipeline.sources.evidence import read_evidence
from pipeline.sources.excerpt import excerpt
from pipeline.sources.fetcher import Response
from pipeline.sources.walls import is_notice

URL = "https://news.example/story"
LEAD = "The council set new fares on Monday."


def read(markup, content_type="text/html"):
    return read_evidence(Response(URL, 200, {}, content_type, "utf-8", markup.encode()))


def lines(body, after=""):
    """The lines that follow the lead."""
    page = f"<html><body><article><p>{LEAD}</p>{body}</article>{after}</body></html>"
    first, *rest = read(page).text.splitlines()
    assert first == LEAD
    return rest


@pytest.mark.parametrize("padding", [0, 9])
def test_paragraphs_headings_and_items_each_have_a_line(padding):
    prose = [f"Riders in district {n} were asked for their views." for n in range(padding)]
    body = "".join(f"<p>{line}</p>" for line in prose)
    body += "<h2>Changes</h2><p>These did\n not <b>rise\n In</b> May:</p>"
    body += "<ol><li>Bus</li><li><p>Night <i>tram</i></p></li></ol><p>It is not<br>final.</p>"
    wanted = ["Changes", "These did not rise In May:", "- Bus", "- Night tram", "It is not final."]
    assert lines(body) == prose + wanted


def test_a_table_keeps_its_caption_headers_and_spanned_cells():
    table = (
        "<figure><table><caption>Fares by year</caption>"
        '<tr><th rowspan="2">Route<th colspan="2">Fare<tr><th>2025<th>2026'
        '<tr><td rowspan="2"><a href="/bus">Bus</a><td>$1<td>$2<tr><td colspan="2">free|off<br>peak'
        "</table></figure>"
    )
    assert lines(table) == [
        "Fares by year",
        "| Route | Fare 2025 | Fare 2026 |",
        "| --- | --- | --- |",
        "| Bus | $1 | $2 |",
        "| Bus | free/off peak | free/off peak |",
    ]


def test_a_table_used_for_layout_is_prose():
    page = f"<table><tr><td><a href='/'>Home</a><td><p>{LEAD}</p><p>Riders objected.</p></table>"
    assert f"{LEAD}\nRiders objected." in read(page).text


def test_a_wiki_gives_its_infobox_without_footnote_marks_or_a_date():
    page = read(
        '<html><head><meta name="generator" content="MediaWiki 1.45">'
        '<meta property="article:published_time" content="2004-05-06"></head><body>'
        '<main><div class="mw-parser-output"><table class="infobox"><tr><th colspan="2">Elmtown'
        '<tr><th>Population<td>12,400<sup class="reference">[1]</sup></table>'
        f'<p>{LEAD}<sup class="reference">[2]</sup> Riders objected.</p></div></main></body></html>'
    )
    assert page.text == f"Elmtown\n- Population: 12,400\n{LEAD} Riders objected."
    assert page.date is None


@pytest.mark.parametrize(
    ("after", "last"),
    [
        ("<footer><p>Nothing here really happened.</p></footer>", "Nothing here really happened."),
        ('<aside class="site-Disclaimer">We make it all up.</aside>', "We make it all up."),
        (
            '<div id="footer"><a href="/">Read more about our team.</a>'
            "<p>© 2026 The Fib, a satirical paper. All rights reserved.</p></div>",
            "The Fib, a satirical paper.",
        ),
        (
            f"<footer>{''.join(f'<p>Story {n} is also worth a read.</p>' for n in range(9))}"
            "<p>All stories are parody.</p></footer>",
            "All stories are parody.",
        ),
        ("<footer>© 2026 Daily News Ltd. We use cookies on this site.</footer>", None),
    ],
)
def test_the_small_print_is_the_last_line(after, last):
    assert lines("", after) == ([last] if last else [])


def test_plain_text_loses_its_hard_wraps():
    text = "Fares did not\ndouble in March.\n\nriders agreed."
    assert read(text, "text/plain").text == "Fares did not double in March.\nriders agreed."


def test_a_page_of_too_many_elements_is_cut():
    assert lines("", "<i></i>" * MOST_TAGS) == []


def test_spans_cannot_multiply_a_table_without_bound():
    cell = f'<td colspan="999" rowspan="9999">{"word " * 99}'
    assert len("".join(lines(f"<table><tr><th>A<th>B<tr>{cell}{'<tr>' * 5000}</table>"))) < 250_000


def test_an_excerpt_keeps_a_rows_header_and_an_items_lead_in():
    head = ["Fares", "| Town | Fare |", "| --- | --- |"]
    rows = [f"| Town {n} | $1 |" for n in range(500)]
    items = ["Closed:", *(f"- Stop {n}" for n in range(500)), "- Ashby"]
    text = "\n".join(["Title", LEAD, *head, *rows, "| Ashby | $2 |", *items, "The end."])
    kept = excerpt(text, "Ashby charges more.", 125).splitlines()
    assert kept == ["Title", LEAD, *head, "| Ashby | $2 |", "Closed:", "- Ashby", "The end."]


def test_real_articles_are_read_whole_and_none_of_their_prose_is_a_notice(shared):
    folder, recalls = shared / "data/pages", []
    for line in (folder / "ground-truth.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        markup = gzip.decompress((folder / row["html"]).read_bytes()).decode()
        assert read_article(markup, URL).text
        assert not any(map(is_notice, row["articleBody"].splitlines()))
        words, found = (set(re.findall(r"\w+", t)) for t in (row["articleBody"], read(markup).text))
        recalls.append(len(words & found) / len(words))
    assert sum(recalls) / len(recalls) > 0.95
