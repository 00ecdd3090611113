import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.exfake.contrast import contrast
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import weights
from pipeline.models import WEIGHTS
from pipeline.text.terms import terms

RARITY = weights(WEIGHTS).rarity
PIECES = [
    "not ",
    "no",
    "5",
    "1,000",
    " million",
    "twenty ",
    "one ",
    "a ",
    "k",
    "²",
    "US ",
    "'",
    ".",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$40m", "forty million"),
        ("Sixty-one per cent", "61%"),
        ("1,500 billion", "1.5 trillion"),
        ("doesnt vote", "does not vote"),
        ("in the U.S.", "in the United States"),
    ],
)
def test_spellings_of_one_thing_agree(one, other):
    assert [t.key for t in terms(one)] == [t.key for t in terms(other)]


@given(TEXTS)
def test_no_text_differs_from_itself(text):
    found = contrast(gist(text), gist(text), "", RARITY)
    assert not (found.negated or found.other_figure or found.other_name)


@given(TEXTS, TEXTS)
def test_shares_stay_between_0_and_1(claim, statement):
    found = contrast(gist(claim), gist(statement), "", RARITY)
    assert all(0 <= share <= 1 for share in (found.stated, found.claimed, found.in_order))


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_any_other_figure_is_noticed(one, other):
    claim, statement = (f"The flood closed {n:,} schools in Elmtown" for n in (one, other))
    assert contrast(claim, statement, "", RARITY).other_figure == (one != other)
