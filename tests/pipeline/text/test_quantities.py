import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.dates import reach, years
from pipeline.text.quantities import in_units_of, numbers


@pytest.mark.parametrize(
    ("claim", "text", "read_as"),
    [
        ("It is 3 km long.", "It runs 3,000 m north.", "It runs 3,000 m (3 km) north."),
        ("It took a year.", "An 18-month job.", "An 18-month (1.5 years) job."),
        ("It hit 0°F.", "It fell to -18 °C.", "It fell to -18 °C (-0.4 °F)."),
        ("It goes 60 mph.", "At 100 km per hour.", "At 100 km per hour (62.1 mph)."),
        ("It is 3 km long.", "It cost $40m and weighs 2 kg.", "It cost $40m and weighs 2 kg."),
        ("It warmed 2°F.", "It warmed 1.1 °C.", "It warmed 1.1 °C (1.98 °F)."),
        ("It is 29,000 feet.", "It is 8,849m.", "It is 8,849m (29,000 feet)."),
        ("It took 30 minutes.", "Half an hour.", "Half an hour."),
        ("It is 2 km.", "1 1/2 miles, or .5 miles.", "1 1/2 miles, or .5 miles."),
        ("He is 188 cm.", "He is 6 feet 2 inches.", "He is 6 feet 2 inches."),
        ("It took ten years.", "After 5 minutes.", "After 5 minutes."),
    ],
)
def test_a_quantity_is_also_given_in_the_claims_unit(claim, text, read_as):
    assert in_units_of(claim, text) == read_as


def test_one_amount_in_two_spellings_is_one_number():
    assert numbers("$40m for three") == numbers("40,000,000 for 3") == numbers("40 million, 3")


@given(st.lists(st.sampled_from(["1", "0", ",", ".", " ", "m", "km", "°F", "-", "a", "ſix", "$"])))
def test_conversion_only_ever_adds(pieces):
    text = "".join(pieces)
    assert len(in_units_of("2 miles at 3°C", text)) >= len(text)


def test_a_claims_own_words_say_how_old_a_report_may_be():
    assert reach("Shut today") < reach("Shut this week") < reach("Shut this year")
    assert reach("Shut today") < dt.timedelta(days=7)
    assert reach("USA Today was founded in 1982") is None
    assert reach("He fell in the last year of the war") is None
    assert reach("SHUT TODAY") == reach("Today it is shut") == reach("Shut today")
    assert years("In 1982 it cost $2000, or 1,999.50") == [1982]
