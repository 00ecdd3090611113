import pytest

from pipeline.exfake.source import OTHER, legitimacy, topic_of


def test_a_newcomer_scores_50_whatever_the_mean():
    assert legitimacy(0, 0, 20) == 50


def test_a_long_true_record_outweighs_a_short_one():
    assert legitimacy(2 * 90, 2, 45) == 75
    assert 89 < legitimacy(100 * 90, 100, 45) < 90


def test_a_history_moves_a_site_from_its_start():
    assert [legitimacy(10 * n, n, 45, start=78) for n in (0, 1)] == [78, 61]
    assert legitimacy(1000, 100, 45, start=78) < 13


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Measles jabs give children seizures.", "health"),
        ("Asylum seekers are pouring across the Rio Grande.", "immigration"),
        ("My cat sleeps on the piano.", OTHER),
    ],
)
def test_a_topic_is_found_by_meaning(text, topic, models):
    assert topic_of(text, models) == topic
