import datetime as dt
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.exfake.labels import as_published
from pipeline.sources.datacommons import Malformed, is_claim_reviews, records
from pipeline.sources.publishers import PUBLISHERS
from pipeline.types import Rating
from tests.fakefeed import data_feed, entry

URL = "https://www.washingtonpost.com/fares?a=1&section=2"
ENTRY = entry(URL, "Fares doubled.", "Four Pinocchios", why="They rose by a tenth.")
[REVIEW] = ENTRY["item"]


def read(body):
    found = records(io.BufferedReader(io.BytesIO(body)), dt.date(2026, 12, 1))
    return [record and record.check for record in found]


@pytest.mark.parametrize(
    "body",
    [
        data_feed(ENTRY, ENTRY),
        b"\xef\xbb\xbf\r\n" + data_feed(ENTRY, ENTRY),
        json.dumps([REVIEW, REVIEW], indent=2).encode(),
        json.dumps([REVIEW | {"@type": "http://schema.org/ClaimReview"}] * 2).encode(),
        json.dumps([REVIEW | {"keywords": "statement"}] * 2).encode(),
        json.dumps({"@graph": [REVIEW, REVIEW]}).encode(),
        f"{json.dumps(ENTRY)}\n{json.dumps(REVIEW)}\n".encode(),
    ],
)
def test_every_form_gives_the_ruling_as_published(body):
    check, again = read(body)
    assert is_claim_reviews(body) and check == again
    assert (check.url, check.publisher, check.rating) == (URL, "The Washington Post", Rating.FALSE)
    assert (as_published(check), check.text) == ("Four Pinocchios", "They rose by a tenth.")


def test_an_entry_that_rates_nothing_stops_no_other():
    odd = [None, 5, {"item": None}, {"item": [{"@type": "MediaReview"}]}, entry(None, "A.")]
    odd += [entry(URL, ""), entry(URL, "A.", None), entry("https://a.example\\@afp.com/", "A.")]
    assert [bool(check) for check in read(data_feed(*odd, ENTRY))] == [False] * len(odd) + [True]


@pytest.mark.parametrize(
    ("fields", "day"),
    [
        ({"url": "https://www.politifact.com/factchecks/2019/may/08/a/b/"}, "2019-05-08"),
        ({"itemReviewed": {"datePublished": "2021-05-25"}}, "2021-06-01"),
        ({"itemReviewed": {"datePublished": "2015-05-25"}}, "None"),
        ({"datePublished": "2020/6/9"}, "2020-06-09"),
        ({"datePublished": "2202-01-01"}, "None"),
    ],
)
def test_a_missing_or_impossible_date_is_not_made_up(fields, day):
    review = REVIEW | {"datePublished": None} | fields
    assert str(read(data_feed(ENTRY | {"item": [review]}))[0].published) == day


@pytest.mark.parametrize(
    "body", [data_feed(ENTRY)[:-9], b"<html>", b'["\xff"]', b"[" * 99 + b"]" * 99]
)
def test_broken_json_is_named(body):
    with pytest.raises(Malformed):
        read(body)


def test_the_place_of_a_fault_is_named():
    with pytest.raises(Malformed, match="after entry 2"):
        read(data_feed(ENTRY, ENTRY, ENTRY)[:-30])


_JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "author"]), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(list(REVIEW)), _JSON, max_size=3))
def test_any_value_in_any_field_costs_only_its_own_record(fields):
    assert read(data_feed({"item": [REVIEW | fields]}, ENTRY))[-1].url == URL


def test_real_records_are_read(shared):
    checks = read((shared / "data/samples/datacommons/claimreviews.json").read_bytes())
    ratings = [check.rating for check in checks]
    assert [ratings.count(each) for each in (Rating.FALSE, Rating.PANTS_FIRE, None)] == [7, 2, 3]
    assert {check.publisher for check in checks} <= set(PUBLISHERS.values())
