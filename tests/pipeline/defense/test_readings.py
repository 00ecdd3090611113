import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.defense.excerpts import excerpts
from pipeline.defense.parts import hypothesis, parts
from pipeline.defense.readings import BUDGET, chosen
from pipeline.defense.sites import Reliability, reliability
from pipeline.models import MOST_PIECES
from pipeline.types import Report

CLAIM = "The Corrow dam failed."
FILLER = " ".join(f"Agenda item {n} was adopted by the members without debate." for n in range(300))


def test_a_sentence_deep_in_a_page_comes_with_its_title_and_the_neighbours_it_needs(models):
    middle = "Inspectors visited the Corrow dam. It failed at noon. That is what posts say, anyway."
    [passage] = chosen(CLAIM, [Report(f"{FILLER} {middle} {FILLER}", title="Minutes")], models)
    assert passage.text.startswith("Minutes") and middle in passage.text
    assert len(passage.text) < 1000


def test_a_notice_at_the_foot_of_a_long_page_is_read_with_the_passage(models):
    notice = "Everything on this website is satire and none of it really happened."
    [passage] = chosen(CLAIM, [Report(f"{FILLER} {CLAIM} {FILLER}\n{notice}")], models)
    assert CLAIM in passage.text and notice in passage.text


def test_copies_do_not_crowd_out_the_one_page_that_differs(models):
    wire = f"{CLAIM} " + "Water poured through the Corrow valley for most of the night. " * 6
    reports = [Report(wire, f"https://copy{n}.test/") for n in range(9)]
    denial = Report("Engineers say the Corrow dam did not fail.", "https://agency.test/")
    passages = chosen(CLAIM, [*reports, denial], models)
    assert denial in [passage.report for passage in passages]
    assert sum(len(passage.text) + len(CLAIM) for passage in passages) <= BUDGET


def test_a_preferred_site_is_read_first(models):
    reports = [
        Report(CLAIM, "https://a.test/"),
        Report("Corrow's dam has failed.", "https://b.test/"),
    ]
    for site in ("a.test", "b.test"):
        assert chosen(CLAIM, reports, models, preferred=[site])[0].site == site


def test_the_reader_is_told_a_reports_date_only_where_the_claim_names_a_year(models):
    report = Report("The dam failed on Monday.", date=dt.date(2019, 5, 7))
    passage = excerpts(CLAIM, [report], models)[0].within(100)
    assert passage.pair("It failed in 2019.")[0] == ("(7 May 2019)", report.text)
    assert passage.pair(CLAIM)[0] == ("", report.text)


@given(st.text(), st.text())
def test_any_report_gives_a_passage_that_the_reader_can_take(models, text, title):
    for excerpt in excerpts(text, [Report(text * 9, title=title)], models):
        passage = excerpt.within(200)
        assert len(passage.pair(text)[0]) <= MOST_PIECES
        assert all(passage.line(index).text for index in passage.kept)
    assert len(parts(hypothesis(text))) in (0, 2, 3)


@pytest.mark.parametrize(
    ("site", "rating"),
    [
        ("edition.cnn.com", Reliability.RELIABLE),
        ("water.corrow.gov", Reliability.RELIABLE),
        ("en.wikipedia.org", Reliability.ENCYCLOPEDIA),
        ("theonion.com", Reliability.SATIRE),
        ("someone.substack.com", Reliability.SOCIAL),
        ("cnn.com.news.test", Reliability.UNRATED),
        ("web.archive.org", Reliability.UNRATED),
        ("", Reliability.UNRATED),
    ],
)
def test_a_site_is_rated_by_its_domain(site, rating):
    assert reliability(site) is rating


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Corrow closed its zoo and sold the land.", ["closed its zoo", "sold the land"]),
        ("Corrow built a dam and it fell down.", ["built a dam", "built a dam and it fell down"]),
        ("Corrow was sued and fined heavily.", ["was sued", "was sued and fined heavily"]),
        ("Corrow took bribes while it was rich.", []),
        (
            "Corrow won the cup and never paid its players.",
            ["won the cup", "never paid its players"],
        ),
        ("Corrow banned knives and forks.", []),
        ("Corrow trades with Trinidad and Tobago.", []),
        ("Corrow said that it closed the zoo and sold the land.", []),
    ],
)
def test_a_claim_is_split_only_where_it_joins_assertions(claim, expected):
    assert parts(claim) == [f"Corrow {predicate}." for predicate in expected]
