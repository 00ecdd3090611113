import shutil

import numpy as np
import pytest

from pipeline.models import READER_FILE, Models, Stance, plans
from pipeline.training import reader, splits
from pipeline.training.lessons import Lesson, taught
from pipeline.training.splits import Use

PAIR = (("Ferries:", "It was a cold day.", "The ferry sails twice a day."), "The ferry sails.")


def test_a_stopped_run_resumes_and_the_bot_reads_as_it_was_taught(tmp_path, monkeypatch):
    for name, value in {"BATCH": 1, "_SAVE_EVERY": 2, "_WARM_UP": 1}.items():
        monkeypatch.setattr(reader, name, value)
    lessons, models = [Lesson(PAIR, Stance.RELAYS, False, (1,))] * 14, Models(cache=tmp_path)
    steps, loss = [], reader.loss

    def counted(rows, batch):
        steps.append(batch)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return loss(rows, batch)

    monkeypatch.setattr(reader, "loss", counted)
    with pytest.raises(KeyboardInterrupt):
        reader.tune(lessons, models, tmp_path / READER_FILE)
    reader.tune(lessons, models, tmp_path / READER_FILE)
    assert len(steps) == 4 + 12
    found = Models(weights=tmp_path).stances([PAIR])
    shutil.rmtree(plans.reader(tmp_path / READER_FILE)[1].folder, ignore_errors=True)
    assert np.argmax(found.probabilities) == Stance.RELAYS
    assert found.sound[0] < 0.5 and np.argmax(found.proof) == 1


def test_a_lesson_points_at_the_row_that_proves_it(models):
    table = "Plots\n| Town | Plots |\n| Corrow | 112 |\n| Thornby | 340 |"
    report = {"text": table, "stance": "refutes", "proof": ["| Corrow | 112 |"]}
    [lesson] = taught(
        [{"claim": "Corrow has 340 plots", "label": "false", "reports": [report]}], models
    )
    assert (lesson.stance, lesson.sound) == (Stance.REFUTES, True)
    assert [lesson.pair[0][piece] for piece in lesson.proof] == ["Town: Corrow; Plots: 112."]


def test_no_claim_has_two_uses(shared):
    data = shared / "data"
    for rows in (
        lambda use: [r for name in splits.EVERYDAY for r in splits.everyday(data, name, use)],
        lambda use: splits.multifc(data, use),
        splits.written,
    ):
        ids = [{row["id"] for row in rows(use)} for use in Use]
        assert ids[0] and ids[1] and sum(map(len, ids)) == len(set.union(*ids))


def test_a_rerun_repeats_no_finished_pass(tmp_path, monkeypatch):
    trap = Lesson(PAIR, Stance.RELAYS, False, (1,), written=True)
    runs = []

    def tune(lessons, models, out, seed, start):
        runs.append(lessons)
        out.write_bytes((start.read_bytes() if start else b"") + b"pass ")

    monkeypatch.setattr(reader, "tune", tune)
    for _ in range(2):
        reader.train([trap], None, tmp_path)
    assert runs == [[trap], [trap, trap]]
    assert (tmp_path / READER_FILE).read_bytes() == b"pass " * 2
