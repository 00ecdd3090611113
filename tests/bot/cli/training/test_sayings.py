import json
import shutil

import pytest
from safetensors.numpy import load_file

from bot.cli.training import exfake
from bot.files.sayings import read_sayings
from pipeline.exfake.decision import FILE
from pipeline.limits import Refused
from pipeline.models import WEIGHTS

POSTS = ["The lighthouses of Maine are a waste of money.", "I will build 40 ferries in Ohio."]
SAYINGS = """claim,true,split
Trump said the lighthouses of Maine are a waste of money,TRUE,fit
Trump said the lighthouses of Maine are a bargain,FALSE,fit
Trump promised to build 40 ferries in Ohio,TRUE,test
Trump promised to build 90 ferries in Ohio,FALSE,test
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "official_posts").mkdir()
    rows = [
        {"handle": "realDonaldTrump", "id": str(n), "time": "2016-05-02T12:00:00Z", "text": text}
        for n, text in enumerate(POSTS)
    ]
    archive = tmp_path / "official_posts/trump-clinton-2016.jsonl"
    archive.write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "sayings.csv").write_text(SAYINGS)
    return tmp_path / "sayings.csv"


def test_only_ex_entitys_weight_is_refitted(file, models, tmp_path):
    shutil.copyfile(WEIGHTS / FILE, tmp_path / FILE)
    weight = exfake.train_entity(file, tmp_path, tmp_path, models)
    shipped, fitted = (load_file(folder / FILE)["weights"] for folder in (WEIGHTS, tmp_path))
    assert weight > 1
    assert fitted.tolist() == pytest.approx([*shipped[:2], weight, shipped[3]])


def test_precision_is_measured_on_the_held_out_claims(file, models, tmp_path):
    assert "| All | 2 | 1 | 1 | 0.500 | 1.000 |" in str(exfake.entity(file, tmp_path, models))


def test_an_unclear_label_is_refused(file):
    file.write_text(SAYINGS.replace("FALSE", "maybe", 1))
    with pytest.raises(Refused, match='"true" must be true or false'):
        read_sayings(file, "test")
