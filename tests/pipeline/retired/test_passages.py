import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline.defense.passages import LONGEST, MOST_CANDIDATES, Passage, candidates
from pipeline.defense.wording import is_hearsay, numbers

from pipeline.defense.parts import as_dated, hypothesis, parts
from pipeline.types import Report


def texts(models, *reports, claim="The dam failed."):
    return [passage.line.text for passage in candidates(claim, reports, models)]


def test_snippet_debris_is_removed_and_a_cut_is_shown(models):
    report = Report(
        "Mar 3, 2021 - The dam held &amp; nobody was hurt. "
        "Engineers said that the ... was built in 1950.",
        title="Dam holds after storm - The Valley Post",
    )
    assert texts(models, report) == [
        "The dam held & nobody was hurt.",
        "Engineers said that the …",
        "… was built in 1950.",
        "Dam holds after storm",
    ]


def test_copies_count_once_but_a_denial_or_another_number_is_no_copy(models):
    wire = "The dam at Corrow flooded 40 homes on Friday night."
    variants = [
        wire,
        wire.upper(),
        wire.replace("flooded", "never flooded"),
        wire.replace("40", "4"),
    ]
    found = candidates("The dam failed.", [Report(text) for text in variants], models)
    assert [passage.copies for passage in found] == [2, 1, 1]


def test_a_rejoinder_stays_with_what_it_answers(models):
    report = Report("Posts say the dam burst. That is false. Inspectors visited the site today.")
    assert texts(models, report)[0] == "Posts say the dam burst. That is false."


def test_the_one_relevant_sentence_of_a_long_file_is_kept(models):
    filler = " ".join(f"Agenda item {n} was adopted without debate." for n in range(600))
    found = texts(models, Report(f"{filler} The dam failed at noon."))
    assert found[0] == "The dam failed at noon."
    assert len(found) == MOST_CANDIDATES


@given(st.text(), st.text())
def test_any_text_gives_passages_of_bounded_length(models, text, title):
    for passage in candidates(text, [Report(text * 9, title=title)], models):
        assert 0 < len(passage.text) <= LONGEST
    assert len(parts(hypothesis(text))) in (0, 2, 3)


@pytest.mark.parametrize(
    ("text", "year", "read_as"),
    [
        ("The zoo closed on Monday.", 2019, "Corrow closed its zoo."),
        ("The zoo closed on Monday.", 2024, "In May 2019, Corrow closed its zoo."),
        ("The zoo closed in 2012.", 2019, "In May 2019, Corrow closed its zoo."),
    ],
)
def test_a_reports_date_supplies_the_year_only_where_it_fits(text, year, read_as):
    passage = Passage(text, Report(text, date=dt.date(year, 5, 7)))
    assert as_dated("In May 2019, Corrow closed its zoo.", passage) == read_as


def test_one_amount_in_two_spellings_is_one_number():
    assert numbers("$40m for three") == numbers("40,000,000 for 3") == numbers("40 million, 3")


def test_quoting_a_claim_supports_only_that_it_was_said():
    quote = '"Corrow has the lowest taxes in the county," the mayor told the rally.'
    assert is_hearsay(quote, "Corrow has the lowest taxes in the county.")
    assert not is_hearsay(quote, "The mayor said Corrow has the lowest taxes in the county.")
