import datetime as dt
import json

import pytest

from pipeline.sources.claimreview import claim_reviews
from pipeline.types import Rating
from tests.fakeweb import claim_review

URL = "https://www.snopes.com/fact-check/libraries/"


@pytest.mark.parametrize(
    ("name", "rating", "published"),
    [
        ("afp_india_raw.json", None, "2022-03-02"),
        ("afp_raw.json", Rating.FALSE, "2020-06-24"),
        ("africa_check_raw.json", Rating.FALSE, "2020-03-27"),
        ("boom_live_raw.html", Rating.FALSE, "2019-04-10"),
        ("india_today_mixed_ld_json_types.json", Rating.HALF_TRUE, "2020-10-13"),
        ("news_checker_raw.json", Rating.FALSE, "2022-11-27"),
        ("vishvas_news_english_raw.json", Rating.FALSE, "2022-11-01"),
    ],
)
def test_real_pages_are_read(shared, name, rating, published):
    page = (shared / "data/samples/claimreview" / name).read_text("utf-8")
    [check] = claim_reviews(json.loads(page)["page"] if name.endswith("json") else page, URL)
    assert (check.rating, check.published) == (rating, dt.date.fromisoformat(published))
    assert len(check.statement) > 20
    assert "&#" not in check.statement
    assert len(check.text) > 300


def test_a_high_number_does_not_make_an_unknown_label_true():
    rating = {"alternateName": "Needs context", "ratingValue": 5, "bestRating": 5}
    [check] = claim_reviews(claim_review("A claim.", "", reviewRating=rating), URL)
    assert (check.rating, check.ruling) == (None, "Needs context")


def test_markup_cannot_speak_for_another_publisher():
    page = claim_review("A claim.", "True", url="https://apnews.com/a", author={"name": "AP"})
    [check] = claim_reviews(page, URL)
    assert (check.url, check.publisher) == (URL, "Snopes")


def test_each_claim_on_a_page_keeps_its_own_ruling_and_address():
    reviews = [
        {"@type": "ClaimReview", "claimReviewed": claim, "reviewRating": {"alternateName": label}}
        for claim, label in [("Fares rose.", "True"), ("Routes were cut.", "False")]
    ]
    script = '<script type="application/ld+json">{}</script>'.format
    first, second = claim_reviews(script("{broken") + script(json.dumps({"@graph": reviews})), URL)
    assert (first.rating, second.rating) == (Rating.TRUE, Rating.FALSE)
    assert first.url != second.url


def test_a_page_in_another_language_is_skipped():
    assert not claim_reviews(claim_review("Cerró.", "False").replace('"en"', '"es-MX"'), URL)
