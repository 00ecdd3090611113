from unittest.mock import Mock

import numpy as np
import onnxruntime
import pytest

from pipeline.models import READER_FILE, RERANKER, WEIGHTS, conversion, int8, plans
from pipeline.models.graph import Graph
from pipeline.models.runtime import Encoder

PLAN = plans.classifier(RERANKER)
PAIR = ("When does the ferry sail?", "The ferry sails at noon.")


@pytest.fixture
def nothing_converted(warm_models, monkeypatch, tmp_path):
    monkeypatch.setattr(plans, "CONVERSIONS", tmp_path / "conversions")


@pytest.mark.parametrize("seed", range(5))
def test_one_huge_activation_does_not_drown_the_other_tokens(seed, tmp_path):
    draw = np.random.default_rng(seed)
    x, weight, bias = (draw.normal(size=s).astype(np.float32) for s in ((9, 256), (64, 256), 64))
    x[0, draw.integers(256)], x[1] = 3000, 0
    with (tmp_path / "weights").open("wb") as file:
        graph = Graph(file)
        given = graph.input("x", np.float32, "tokens", 256)
        graph.output("y", int8.dense(graph, given, weight, bias, normalised=False))
    (tmp_path / "dense.onnx").write_bytes(graph.serialised())
    [found] = onnxruntime.InferenceSession(tmp_path / "dense.onnx").run(None, {"x": x})
    exact = x @ weight.T + bias
    assert (np.linalg.norm(found - exact, axis=1) < 0.04 * np.linalg.norm(exact, axis=1)).all()


def test_a_model_is_converted_only_once(nothing_converted, monkeypatch):
    [first] = Encoder(PLAN).each([PAIR])
    monkeypatch.delattr(conversion, "convert")
    assert (Encoder(PLAN).each([PAIR])[0] == first).all()


def test_a_conversion_that_was_cut_short_is_done_again(nothing_converted, monkeypatch):
    with monkeypatch.context() as full_disk:
        full_disk.setattr(Graph, "serialised", Mock(side_effect=OSError))
        with pytest.raises(OSError):
            Encoder(PLAN)
    assert not [path for path in plans.CONVERSIONS.iterdir() if path.is_dir()]
    assert Encoder(PLAN).each([PAIR])[0][0, 0] > 0


@pytest.mark.parametrize("name", ["weights", plans.GRAPH_FILE, plans.TOKENIZER_FILE])
def test_a_damaged_conversion_is_made_again(nothing_converted, name):
    [first] = Encoder(PLAN).each([PAIR])
    (PLAN.folder / name).write_bytes(b"cut")
    assert (Encoder(PLAN).each([PAIR])[0] == first).all()


def test_a_new_tuning_is_converted_anew_but_a_copy_is_not(tmp_path):
    shipped, copy = WEIGHTS / READER_FILE, tmp_path / READER_FILE
    copy.write_bytes(shipped.read_bytes())
    assert plans.reader(copy)[1].folder == plans.reader(shipped)[1].folder
    copy.write_bytes(b"tuned again")
    assert plans.reader(copy)[1].folder != plans.reader(shipped)[1].folder
    assert plans.reader(copy)[0].folder == plans.reader(shipped)[0].folder


def test_an_answer_does_not_depend_on_what_is_read_beside_it(warm_models):
    encoder = Encoder(PLAN)
    beside = encoder.each([("Tolls", "They rose again. " * 40), PAIR])[1]
    assert (beside == encoder.each([PAIR])[0]).all()
