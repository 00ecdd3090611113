import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from pipeline.training import metrics
from pipeline.training.metrics import FALSE, HALF, NEITHER, TRUE


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    gold, guess = np.array(pairs).T
    expected = f1_score(gold, guess, labels=[0, 1, 2], average="macro", zero_division=0)
    assert metrics.macro_f1(gold, guess) == pytest.approx(expected)


def test_an_abstention_is_no_error_and_an_unproven_claim_is_no_swap():
    gold = np.array([TRUE, TRUE, TRUE, FALSE, NEITHER])
    given = np.array([FALSE, TRUE, NEITHER, HALF, HALF])
    assert metrics.answered(gold, given) == 0.8
    assert metrics.swapped(gold, given) == metrics.right(gold, given) == 0.25
    assert metrics.true_called_false(gold, given) == pytest.approx(1 / 3)


def test_calibration_error_is_the_gap_between_sureness_and_accuracy():
    sure = np.tile([0.95, 0.03, 0.02], (4, 1))
    gold = np.array([FALSE, FALSE, FALSE, TRUE])
    assert metrics.calibration_error(gold, sure) == pytest.approx(0.2)
