import pytest

from pipeline.exfake.rationale import QUOTED, sides
from pipeline.types import FactCheck, Rating

STATEMENT = "Elmtown doubled bus fares and cut every night route."
OPENING = f'Buses matter here.\nOur ruling\nWhitlock said, "{STATEMENT} It is a disgrace."\n'


def texts(rating, models, **details):
    found = sides(
        FactCheck("https://checks.example/a", STATEMENT, rating, **details), rating, models
    )
    return [" ".join(line.text for line in side) for side in found]


def test_the_conclusion_is_quoted_without_the_claim_or_the_rating(models):
    text = OPENING + "Fares have not changed since 2015.\nWe rate this claim False.\nShare this."
    assert texts(Rating.FALSE, models, text=text) == ["", "Fares have not changed since 2015."]


def test_a_mixed_conclusion_is_divided_between_the_headings(models):
    reasons = ["A fare did rise from $1.50 to $3.", "But four of the six night routes still run."]
    text = OPENING + " ".join(reasons) + "\nWe rate it Half True."
    assert texts(Rating.HALF_TRUE, models, text=text) == [
        reasons[0],
        "Four of the six night routes still run.",
    ]


def test_a_long_conclusion_is_cut_at_a_sentence(models):
    text = OPENING + "The transit agency's records show no such change. " * 40
    _, false = texts(Rating.FALSE, models, text=text)
    assert len(false) <= QUOTED
    assert false.endswith("change.")


@pytest.mark.parametrize(
    "title", [None, "Whitlock says Elmtown doubled bus fares", "Did Elmtown double bus fares?"]
)
def test_with_no_finding_the_claim_is_not_echoed(title, models):
    true, false = texts(Rating.PANTS_FIRE, models, title=title)
    assert not true
    assert "Pants on Fire" in false and "no finding to quote" in false
    assert "fares" not in false


def test_a_headline_that_denies_the_claim_is_shown_with_the_rating(models):
    _, false = texts(Rating.FALSE, models, title="No, Elmtown didn't raise bus fares")
    assert false == "PolitiFact rated it False. Its headline: No, Elmtown didn't raise bus fares"


@pytest.mark.parametrize("gap", ["\n", ": "])
def test_a_publisher_s_own_two_sides_are_quoted(gap, models):
    text = f"What’s True{gap}Fares rose.\nWHAT'S FALSE{gap}Night buses run.\nOrigin\nIn May, a post"
    assert texts(Rating.HALF_TRUE, models, text=text) == ["Fares rose.", "Night buses run."]


def test_the_summary_is_quoted_where_there_is_no_conclusion(models):
    text = (
        "If Your Time is short\n• Fares have not changed.\n"
        "See the sources for this fact-check\nA post went round."
    )
    assert texts(Rating.FALSE, models, text=text) == ["", "Fares have not changed."]


def test_a_box_on_another_claim_and_doubled_quotes_are_left_out(models):
    box = "Featured Fact-check\n\nViral image\nThe moon is made of cheese.\nBy Al Roe • May 1, 2021"
    text = f'{OPENING}{box}\nFares are ""frozen"" until 2030.\nWe rate it False.'
    assert texts(Rating.FALSE, models, text=text) == ["", 'Fares are "frozen" until 2030.']


def test_a_check_with_no_summing_up_is_not_quoted_on_an_aside(models):
    text = "Fares did not double, and every night route still runs.\nThe agency began in 1954.\n"
    _, false = texts(Rating.FALSE, models, text=text + "We rate this post False.")
    assert false == "Fares did not double, and every night route still runs."
