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


def test_a_headline_never_stands_without_its_rating(models):
    true, false = texts(Rating.PANTS_FIRE, models, title="Whitlock says fares doubled")
    assert not true
    assert "Pants on Fire" in false
    assert "Whitlock says fares doubled" in false


def test_a_paraphrase_is_shown_as_one(models):
    assert "paraphrased" in texts(Rating.TRUE, models, paraphrased=True)[0]


def test_a_check_with_no_summing_up_is_not_quoted_on_an_aside(models):
    text = "Fares did not double, and every night route still runs.\nThe agency began in 1954.\n"
    _, false = texts(Rating.FALSE, models, text=text + "We rate this post False.")
    assert false == "Fares did not double, and every night route still runs."
