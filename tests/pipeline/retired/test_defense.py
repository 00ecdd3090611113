import numpy as np
import pytest
from pipeline.defense.signals import SIGNALS
from pipeline.defense.views import Views
from pipeline.training.drills import drills

from pipeline.defense.estimate import trained
from pipeline.defense.extractor import Extractor
from pipeline.exfake.decision import confidence
from pipeline.models import DIMENSIONS, Models
from pipeline.training import calibration, decision, defense
from pipeline.training.corpora import Example
from pipeline.training.metrics import FALSE, HALF, TRUE
from pipeline.types import Claim, Rating, Scores, Verdict


def row(source, number, rng):
    """Features in which only the first column of the summary tells the verdict."""
    rating = list(Rating)[number % 6]
    lean = {Verdict.FALSE: -1, Verdict.HALF: 0, Verdict.TRUE: 1}[rating.verdict]
    noise = {name: rng.normal(size=4) for name in ("defence", "readings", "meaning")}
    bags = {n: np.unique(rng.integers(9, size=4)) for n in ("wording", "evidence", "near", "links")}
    look = np.array([2.0 if source in ("snopes", "politifact") else 0.7, 0])
    views = Views(noise, bags, np.array([lean, abs(lean)]) + rng.normal(0, 0.05, 2), look)
    example = Example(f"{source}{number}", Claim(""), (), rating)
    return defense.Row(source, example, views, [True] * 3)


def test_saved_weights_judge_as_they_were_taught_and_a_rerun_saves_the_same(tmp_path):
    rng = np.random.default_rng(0)
    sources = ("snopes", "politifact", "drills", "averitec")
    rows = [row(source, number, rng) for source in sources for number in range(600)]
    extractor, files = Extractor(DIMENSIONS, SIGNALS), []
    for _ in range(2):
        defense.fit(extractor, rows).save(tmp_path)
        files.append((tmp_path / "defense.safetensors").read_bytes())
    assert files[0] == files[1]
    _, bench = trained(tmp_path)
    for unseen in [row(source, number, rng) for source in sources for number in range(6)]:
        opinion = bench.hear(unseen.views)
        assert opinion.best is unseen.example.verdict
        assert opinion.six.sum() == pytest.approx(1)


def test_a_verdict_is_given_only_down_to_where_its_errors_begin():
    sure = np.linspace(0.99, 0.61, 100)
    probabilities = np.stack([sure, (1 - sure) / 2, (1 - sure) / 2], axis=1)
    gold = np.array([FALSE] * 60 + [TRUE] * 40)
    found = calibration.thresholds(probabilities, np.ones((100, 3), bool), gold, np.ones(100))
    assert found[FALSE] == pytest.approx(sure[59])
    assert found[HALF] == found[TRUE] == 1


def test_the_neuron_learns_which_module_to_heed_and_is_even_with_nothing_to_go_on(tmp_path):
    rows = [(Scores(fact=r.confidence, source=b), r) for r in Rating for b in (10, 90)]
    decision.train([rows], tmp_path)
    models = Models(weights=tmp_path)
    assert confidence(Scores(), models) == pytest.approx(50, abs=0.5)
    assert confidence(Scores(fact=90), models) > 75
    assert 50 <= confidence(Scores(source=90), models) < 53


def test_each_drilled_wording_is_true_in_some_drills_and_false_in_others():
    examples = drills(seed=1)
    assert examples == drills(seed=1)
    for name in {example.id for example in examples}:
        assert {e.verdict for e in examples if e.id == name} == set(Verdict) - {Verdict.NO_CLAIM}
