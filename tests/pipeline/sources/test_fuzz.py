"""Whatever a site sends, a parser gives a result or its own error."""

import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from pipeline.limits import Refused
from pipeline.sources import politifact
from pipeline.sources.article import read_article, require_simple
from pipeline.sources.claimreview import claim_reviews
from pipeline.sources.evidence import read_evidence
from pipeline.sources.excerpt import excerpt
from pipeline.sources.feeds import items_in, press_releases
from pipeline.sources.fetcher import Response
from pipeline.sources.fields import day_in, is_web, text_of
from pipeline.sources.rulings import parse_ruling
from pipeline.sources.screenshot import Box, without_clutter
from pipeline.sources.search import query_words
from pipeline.sources.service import SourceError
from pipeline.types import Account, Rating
from tests.fakeweb import article, rss, ruling_page, statement_block

URL = "https://www.politifact.com/factchecks/2026/feb/31/someone/slug/"
PIECES = ["<", ">", '"', "</div>", "<!--", "<![CDATA[", "<![x]>", "&#x110000;", "&#xD800;", "&#0;"]
PIECES += ["\x00", "<script>", "<html lang>", "http://[", "9" * 30, "&#" + "9" * 5000 + ";", "\n"]
KEYS = ["@type", "name", "alternateName", "author", "datePublished", "@graph"]
JSON = st.recursive(
    st.none()
    | st.integers()
    | st.text()
    | st.sampled_from(["ClaimReview", "\ud800", "9999-99-99"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@st.composite
def damaged(draw, page):
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(page)))
        piece = draw(st.sampled_from(PIECES) | st.text(max_size=5))
        page = page[:start] + piece + page[start + draw(st.integers(0, 30)) :]
    return page


@given(
    damaged(
        ruling_page(
            statement_block("The mayor closed every library.", "False"),
            related=statement_block("Another claim.", "True", link=URL),
        )
    )
)
def test_a_damaged_politifact_page_never_turns_false_into_true(page):
    with suppress(politifact.LayoutError):
        check = politifact.read_ruling(page, URL)
        assert check is None or check.rating is Rating.FALSE


@given(damaged(f"<urlset><loc>{URL}</loc></urlset>" + statement_block("A.", "True", link=URL)))
def test_a_damaged_index_leads_only_to_politifact(page):
    for path in (politifact.SITEMAP, politifact.LIST):
        with suppress(politifact.LayoutError):
            links = politifact.read_index(page, f"https://pf.example{path}", "https://pf.example")
            assert all(link.startswith("https://pf.example/") for link in links)


@given(damaged(article("Fares double", "The council doubled bus fares on Monday.")))
def test_a_damaged_article_is_read_or_refused(page):
    with suppress(Refused):
        require_simple(page)
        assert read_article(page, URL).text.encode()


@given(
    damaged(
        "<html><body><p>The council doubled bus fares.</p><ul><li>Bus</li></ul><table><caption>A"
        '</caption><tr><th colspan="2">B</th></tr><tr><td rowspan="2">1</td><td>2</td></tr>'
        "</table><footer>All of this is satire.</footer></body></html>"
    )
)
def test_a_damaged_result_is_read_or_refused(page):
    with suppress(Refused):
        response = Response(URL, 200, {}, "text/html", "utf-8", page.encode())
        assert read_evidence(response).text.encode()


@given(st.text(), st.text(), st.integers(0, 20))
def test_an_excerpt_keeps_to_its_limit(text, claim, limit):
    assert len(excerpt(text, claim, limit)) <= limit


@given(JSON, JSON, JSON, JSON)
def test_any_json_is_safe_as_claim_review(claim, rating, item, date):
    review = {"@type": "ClaimReview", "claimReviewed": claim, "itemReviewed": item}
    review |= {"reviewRating": [{"alternateName": rating}], "datePublished": date}
    page = f'<script type="application/ld+json">{json.dumps([item, review])}</script>'
    assert all(check.statement.encode() for check in claim_reviews(page, URL))


@given(
    damaged(
        rss([(URL, "Fares", "<p>Fares rose.</p>", None)]).replace(
            "</item>", "<pubDate>Mon, 02 Mar 2026 09:00:00 GMT</pubDate></item>"
        )
    )
)
def test_a_damaged_feed_gives_citable_posts_or_an_error(feed):
    with suppress(SourceError):
        posts = press_releases(items_in(feed.encode(), URL), Account("City", "rss", URL))
        assert all(is_web(post.url) and post.text.encode() and post.time.tzinfo for post in posts)


@given(st.text())
def test_any_text_is_safe_as_a_field_or_a_query(text):
    assert "\n" not in text_of(text)
    assert day_in(text) is None or any(c.isdigit() for c in text)
    assert parse_ruling(f"not {text} at all") is None
    assert not set("".join(query_words(text))) & set(':!"-*~|()<&')


@given(st.lists(st.builds(Box, st.text(), *[st.floats(0, 99)] * 3), max_size=8))
def test_removing_clutter_invents_nothing(boxes):
    assert set(without_clutter(boxes)) <= {" ", "\n", *"".join(box.text for box in boxes)}
