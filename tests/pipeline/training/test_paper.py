import json

import pytest
import torch

from bot.cli import main
from pipeline.defense.extractor import Extractor, extraction_loss
from pipeline.models import EMBEDDER
from pipeline.training.corpora import official
from pipeline.types import Rating


def record(number, label):
    sentences = [f"The ferry carried {number} cars.", "Nobody counted."]
    return {
        "event_id": f"{number}.json",
        "claim": f"The ferry carried {number} cars.",
        "label": label,
        "explain": "the verdict's own words",
        "reports": [
            {
                "link": "https://paper.test/",
                "content": " ".join(sentences),
                "tokenized": [{"sent": sentence, "is_evidence": 1} for sentence in sentences],
            }
        ],
    }


@pytest.mark.parametrize("preset", ["rawfc", "liar-raw"])
def test_the_papers_recipe_runs_on_each_official_layout_and_resumes(preset, tmp_path, capsys):
    labels = ["true", "half", "false"] if preset == "rawfc" else ["true", "barely-true", "false"]
    for start, split in ((0, "train"), (10, "test")):
        records = [record(start + n, label) for n, label in enumerate(labels)]
        if preset == "rawfc":
            (tmp_path / split).mkdir()
            for row in records:
                (tmp_path / split / row["event_id"]).write_text(json.dumps(row))
        else:
            (tmp_path / f"{split}.json").write_text(json.dumps(records))
    out = tmp_path / "out"
    command = f"train --preset {preset} --data {tmp_path} --out {out} --rows 2 --encoder {EMBEDDER}"
    assert main(command.split()) == 0
    first, saved = capsys.readouterr().out, (out / "defence.safetensors").stat().st_mtime_ns
    assert "| 2 | 2 |" in first
    assert main(command.split()) == 0
    assert capsys.readouterr().out == first
    assert (out / "defence.safetensors").stat().st_mtime_ns == saved


def test_what_comes_from_the_verdict_is_never_read(tmp_path):
    (tmp_path / "val.json").write_text(json.dumps([record(1, "barely-true")]))
    (example,) = official(tmp_path / "val.json")
    assert example.rating is Rating.MOSTLY_FALSE
    assert "verdict's own words" not in repr(example)


def test_the_extractor_finds_the_telling_sentence_from_claim_labels_alone():
    torch.manual_seed(0)
    labels = torch.randint(2, (96,)) * 2
    found = torch.randn(96, 5, 8) * 0.1
    found[:, 3, 0], found[:, 3, 1] = labels - 1.0, 2.0
    inputs = torch.zeros(96, 8), found, found[..., :0], torch.ones(96, 5, dtype=torch.bool)
    extractor = Extractor(8)
    optimiser = torch.optim.Adam(extractor.parameters(), 0.02)
    for _ in range(80):
        optimiser.zero_grad()
        extraction_loss(extractor(*inputs), labels, gamma=0.5).backward()
        optimiser.step()
    top = extractor.eval()(*inputs).ranking.argmax(1)
    assert (top[torch.arange(96), labels // 2] == 3).all()
