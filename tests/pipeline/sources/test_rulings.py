import pytest

from pipeline.sources.rulings import parse_ruling, ruling_name
from pipeline.types import Rating


@pytest.mark.parametrize(
    ("label", "rating"),
    [
        ("Pants on Fire!", Rating.PANTS_FIRE),
        ("barely-true", Rating.MOSTLY_FALSE),
        (" Half\u00a0True ", Rating.HALF_TRUE),
        ("MOSTLY_TRUE", Rating.MOSTLY_TRUE),
        ("Mixture", Rating.HALF_TRUE),
        ("Not true.", Rating.FALSE),
        *((rating.label, rating) for rating in Rating),
        *((rating.value, rating) for rating in Rating),
    ],
)
def test_a_label_is_read_in_any_spelling(label, rating):
    assert parse_ruling(label) is rating
    assert ruling_name(label) == rating.value


@pytest.mark.parametrize(
    "label",
    ["True, but misleading", "True?", "Hardly true", "Unproven", "Satire", "Vrai", "", "5", "✓"],
)
def test_an_unknown_label_is_no_rating(label):
    assert parse_ruling(label) is None
    assert ruling_name(label) == label


def test_a_flip_is_named_but_is_no_rating():
    assert parse_ruling("Full Flop") is None
    assert ruling_name("Full Flop") == "full-flop"
