import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.layout import LONGEST, sentences

PROSE = (
    "Councillors heard on Friday that there is no record that Mayor Quintero closed the well-known "
    "Corrow zoo. Dr. Abara of the U.S. Park Service said it had 12 keepers. It opens at nine."
)


def texts(text):
    return [sentence.text for sentence in sentences(text)]


@given(st.integers(12, 120), st.sampled_from(["\n", "\r\n", " \n  "]))
def test_hard_wraps_change_nothing(width, newline):
    assert len(sentences(PROSE)) == 3
    assert sentences(newline.join(textwrap.wrap(PROSE, width))) == sentences(PROSE)


def test_a_german_date_does_not_end_a_sentence():
    written = ["Am 15. April ging es vom Netz.", "I am 15.", "April is older."]
    assert texts(" ".join(written)) == written


def test_a_heading_is_not_run_into_its_paragraph():
    assert texts(f"Zoo latest\n{PROSE}") == ["Zoo latest", *texts(PROSE)]


@pytest.mark.parametrize(
    "table",
    [
        "| Pool | Lanes |\n|---|:--:|\n| Corrow | 6 |\n| Thornby | 8 |",
        "Pool\tLanes\nCorrow\t6\nThornby\t8",
    ],
)
def test_a_row_keeps_its_headers_and_its_caption(table):
    caption, *rows, after = sentences(f"Pools in 2024\n{table}\nBoth are heated.")
    assert [row.text for row in rows] == ["Pool: Corrow; Lanes: 6.", "Pool: Thornby; Lanes: 8."]
    assert (caption.text, [row.lead for row in rows], after.lead) == ("Pools in 2024", [0, 0], None)


@pytest.mark.parametrize("marks", [("-", "-"), ("•", "•"), ("1.", "2.")])
def test_an_item_keeps_its_lead_in(marks):
    found = sentences("A recall began. These are safe:\n{} Oat milk\n{} Rye bread".format(*marks))
    assert [(s.text, s.lead) for s in found[2:]] == [("Oat milk", 1), ("Rye bread", 1)]


def test_debris_is_removed_and_a_cut_is_marked():
    found = sentences('Mar 3, 2021 - A U.S[.]-built dam ""held""[12]. They said the ... was old.')
    assert [(s.text, s.cut_start, s.cut_end) for s in found] == [
        ('A U.S.-built dam "held".', False, False),
        ("They said the", False, True),
        ("was old.", True, False),
    ]


@given(st.text() | st.text("|-\t\n .1A*a"))
def test_any_text_gives_sentences_of_bounded_length(text):
    found = sentences(text * 9)
    for index, sentence in enumerate(found):
        assert 0 < len(sentence.text) <= LONGEST
        assert sentence.lead is None or sentence.lead < index
