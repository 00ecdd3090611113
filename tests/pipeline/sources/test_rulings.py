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
        *((label, Rating.FALSE) for label in ("Inaccurate", "AI-generated", "Fake News")),
        ("Hoax Alert", Rating.FALSE),
        ("False. The video is from 2019, but it is real.", Rating.FALSE),
        ("Incorrect.\nThe true figure is 12%.", Rating.FALSE),
        ("This is not true. No such law exists.", Rating.FALSE),
        ("Correct. Fares rose by 5%.", Rating.TRUE),
        ("Geppetto Checkmark", Rating.TRUE),
        ("One Pinocchio", Rating.MOSTLY_TRUE),
        ("Two Pinocchios", Rating.HALF_TRUE),
        ("Three Pinocchios", Rating.MOSTLY_FALSE),
        *((label, Rating.FALSE) for label in ("Four Pinocchios", "FALSO", "C’est faux", "Errado")),
        *((label, Rating.TRUE) for label in ("Verdadero", "Verdadeiro", "Vrai", "Richtig")),
        ("Verdad a medias", Rating.HALF_TRUE),
        ("PLUTOT VRAI", Rating.MOSTLY_TRUE),
        ("Gro\u0308sstenteils falsch", Rating.MOSTLY_FALSE),
        ("Falsch. Das Video ist von 2019.", Rating.FALSE),
        *((rating.label, rating) for rating in Rating),
        *((rating.value, rating) for rating in Rating),
    ],
)
def test_a_label_is_read_in_any_spelling(label, rating):
    assert parse_ruling(label) is rating
    assert ruling_name(label) == rating.value


@pytest.mark.parametrize(
    "label",
    ["True, but misleading", "True?", "Hardly true", "Unproven", "Satire", "Vero", "", "5", "✓"],
)
def test_an_unknown_label_is_no_rating(label):
    assert parse_ruling(label) is None
    assert ruling_name(label) == label


@pytest.mark.parametrize(
    "label",
    [
        "True. But the rise came before she took office.",
        "Missing context. The figure is false for Wales.",
        "False claims about this have spread. This one holds.",
        "True? We asked the council.",
    ],
)
def test_a_sentence_that_opens_with_no_plain_finding_is_no_rating(label):
    assert parse_ruling(label) is None


@pytest.mark.parametrize(
    "labels",
    [
        "Misleading|Missing context|No evidence|Upside-Down Pinocchio|Misleading: It is false",
        "Engañoso|Falta contexto|Verdadero, pero…|Verdadero. Pero bajó después|¿Falso?|No es falso",
        "Enganoso|Fora de contexto|Verdadeiro, mas|Exagerado|Insustentável|Não é bem assim",
        "Trompeur|Contexte manquant|Vrai, mais|Vrai ou faux|Infondé|Faux ?",
        "Irreführend|Fehlender Kontext|Unbelegt|Richtig: Das Video ist von 2019|Nicht falsch",
    ],
)
def test_a_label_that_does_not_say_how_true_is_no_rating(labels):
    assert [label for label in labels.split("|") if parse_ruling(label)] == []


def test_a_flip_is_named_but_is_no_rating():
    assert parse_ruling("Full Flop") is None
    assert ruling_name("Full Flop") == "full-flop"
