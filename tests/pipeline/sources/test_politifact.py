import datetime as dt

import pytest

from pipeline.sources.politifact import LIST, LayoutError, read_index, read_ruling, ruling_link
from pipeline.types import Rating
from tests.fakeweb import ruling_page, statement_block

BASE = "https://www.politifact.com"
URL = f"{BASE}/factchecks/2026/mar/02/dana-reyes/libraries/"
RELATED = statement_block("Another claim altogether.", "True", "Someone Else", link=URL + "x")


@pytest.fixture
def sample(shared):
    return lambda name: (shared / "data/samples/politifact" / name).read_text("utf-8")


def test_a_real_page_is_read_despite_the_wrong_first_alt_on_its_meter(sample):
    check = read_ruling(sample("factcheck_page_2023.html"), URL)
    assert check.rating is Rating.FALSE
    assert "rainbow" in check.statement
    assert (check.speaker, check.stated) == ("TikTok posts", dt.date(2023, 5, 30))
    assert check.title.startswith("Rainbow")
    assert check.text.endswith("False.")
    assert "Instagram posts" not in check.text


@pytest.mark.parametrize("name", ["list_page_2022.html", "list_page_2024.html"])
def test_a_real_list_gives_its_rulings_and_the_next_page(sample, name):
    following, *rulings = read_index(sample(name), BASE + LIST, BASE)
    assert following.startswith(f"{BASE}{LIST}?page=")
    assert len(set(rulings)) == 30
    with pytest.raises(LayoutError):
        read_ruling(sample(name), URL)


def test_a_list_in_the_layout_of_2026_ends_where_it_has_no_next_page():
    page = statement_block("A claim.", "False", link=URL)
    assert read_index(page, f"{BASE}{LIST}?page=7", BASE) == [URL]


@pytest.mark.parametrize("rating", Rating)
def test_the_layout_of_2026_is_read_and_related_checks_are_not(rating):
    block = statement_block("Fares rose <5% & no more.", rating.label)
    check = read_ruling(ruling_page(block, "Fares are public.\nWe rate it.", related=RELATED), URL)
    assert (check.statement, check.rating) == ("Fares rose <5% & no more.", rating)
    assert (check.speaker, check.stated) == ("Dana Reyes", dt.date(2026, 3, 1))
    assert check.published == dt.date(2026, 3, 2)
    assert check.text.endswith("We rate it.")


def test_a_flip_lends_no_rating():
    check = read_ruling(ruling_page(statement_block("On bus fares.", "Full Flop")), URL)
    assert (check.rating, check.ruling) == (None, "full-flop")


def test_a_spanish_duplicate_is_skipped():
    assert read_ruling(ruling_page(statement_block("Cerró.", "Falso"), language="es"), URL) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("pf-statement-meter", "gauge"),
        ("pf-statement-quote", "claim"),
        ('alt="False"', 'alt="True"'),
        ('meter-false.jpg" alt="False"', 'new.jpg" alt="Truthy"'),
    ],
)
def test_a_changed_page_never_borrows_a_related_checks_ruling(old, new):
    block = statement_block("The mayor closed every library.", "False").replace(old, new)
    with pytest.raises(LayoutError):
        read_ruling(ruling_page(block, related=RELATED), URL)


def test_every_form_of_a_link_has_one_address():
    assert ruling_link(URL.replace("www.", "").rstrip("/") + "?utm_source=x", BASE) == URL
    assert ruling_link(f"{BASE}/article/2026/mar/02/an-essay/", BASE) is None
