import datetime as dt
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import wording
from pipeline.types import Basis, FactCheck, Judgement, Line, Match, Rating, Relation, Verdict

CHECK = FactCheck(
    "https://example.org/check",
    "The moon is cheese.",
    Rating.PANTS_FIRE,
    published=dt.date(2024, 5, 3),
)
ESTIMATE = Judgement(
    "The moon is cheese.", Verdict.FALSE, Rating.PANTS_FIRE, 4, basis=Basis.EVIDENCE, sources=6
)


def ruled(relation, **changes):
    matches = (Match(CHECK, relation, 0.99, settles=True),)
    return replace(ESTIMATE, basis=Basis.FACT_CHECK, matches=matches, **changes)


def test_a_ruling_names_its_publisher_and_date():
    assert wording.headline(ruled(Relation.SAME)) == (
        "Pants on Fire · PolitiFact rated this Pants on Fire on 3 May 2024"
    )


def test_an_estimate_never_accuses_with_pants_on_fire():
    assert wording.headline(ESTIMATE) == "False · estimate from 6 sources"


def test_a_denial_is_not_said_to_have_been_rated():
    denial = ruled(Relation.DENIES, verdict=Verdict.TRUE, rating=Rating.MOSTLY_TRUE)
    assert wording.basis(denial) == "PolitiFact rated the opposite Pants on Fire on 3 May 2024"


def test_unverified_shows_no_percentage():
    unverified = Judgement("It rained.", Verdict.UNVERIFIED, confidence=31, sources=2)
    assert wording.headline(unverified) == "Unverified · no verdict"


def test_a_ruling_that_is_not_understood_is_quoted():
    odd = replace(CHECK, rating=None, ruling="True-ish")
    assert wording.rated(odd) == "PolitiFact rated this “True-ish” on 3 May 2024"


@pytest.mark.parametrize(
    ("verdict", "first"),
    [(Verdict.TRUE, "What's true"), (Verdict.HALF, "What's true"), (Verdict.FALSE, "What's false")],
)
def test_the_stronger_side_comes_first(verdict, first):
    both = Judgement("c", verdict, whats_true=(Line("a"),), whats_false=(Line("b"),))
    assert wording.sides(both)[0].heading == first


def test_the_timeline_tells_each_look():
    start = dt.datetime(2026, 3, 1, tzinfo=dt.UTC)
    looks = [(start, None), (start + dt.timedelta(minutes=61), 58.2)]
    assert wording.timeline(looks, "in 23 h") == (
        "Unverified at first → 58 after 1 h → next look in 23 h (0 = false, 100 = true)"
    )


def test_a_confidence_comes_with_its_scale_and_only_with_a_verdict():
    assert wording.confidence(ESTIMATE) == "4 (0 = false, 100 = true)"
    assert wording.confidence(Judgement("It rained.", Verdict.UNVERIFIED)) == ""


@pytest.mark.parametrize(
    ("text", "claim", "statement"),
    [
        ("Fares rose.", "“Fares rose.”", "“Fares rose.”"),
        ('"Fares rose."', "“Fares rose.”", "“Fares rose.”"),
        ('"""Fares rose"".', "“Fares rose.”", "“Fares rose.”"),
        ("Says fares “doubled.”", "“Says fares ‘doubled.’”", "Says fares “doubled.”"),
        ('"Fares" are ""up""', "“'Fares' are 'up'”", '"Fares" are "up"'),
    ],
)
def test_quotation_marks_are_never_doubled(text, claim, statement):
    assert wording.quotation(text) == claim
    assert wording.statement(replace(CHECK, statement=text)) == statement


def test_text_is_shortened_at_a_sentence_and_not_at_a_title():
    text = "Fares rose in March. Gov. Ames of the U.S. Virgin Islands denied it at great length."
    assert wording.shorten(text, 60) == "Fares rose in March. …"


def test_one_long_sentence_is_shortened_at_a_word():
    assert (
        wording.shorten("Fares rose from $1.50 to $3.00 in March", 29)
        == "Fares rose from $1.50 to…"
    )


@given(st.text(), st.integers(0, 80))
def test_shortened_text_fits_and_invents_nothing(text, limit):
    short = wording.shorten(text, limit)
    assert len(short) <= limit
    assert text.startswith(short.removesuffix("…").rstrip(" "))
