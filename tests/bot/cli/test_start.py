"""A command imports only what it needs."""

import subprocess
import sys

from huggingface_hub.constants import HF_HOME

READER = "pipeline.models.reader"


def imported(*words):
    command = [sys.executable, "-X", "importtime", "-m", "bot", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_needs_no_model_library():
    _, modules = imported("--help")
    assert "bot.cli" in modules
    assert not modules & {"torch", "onnxruntime", "spacy"}


def test_a_known_claim_needs_no_reader_and_an_export_no_model(warm_models, tmp_path):
    answer, modules = imported("check", "Climate change is a hoax.")
    assert "PolitiFact rated this" in answer
    assert not modules & {READER, "transformers"}
    _, modules = imported("export", str(tmp_path / "checks.csv"))
    assert not modules & {"torch", "onnxruntime", "spacy"}


def test_a_new_claim_needs_the_reader_but_not_transformers(warm_models, tmp_path):
    report = tmp_path / "report.txt"
    report.write_text(
        "The Elmtown council voted on Tuesday to close the Mill Road bridge for six months. "
        "Repairs will cost 2 million dollars, the mayor said."
    )
    claim = "Elmtown council voted to close the Mill Road bridge."
    answer, modules = imported("check", claim, "--report", str(report))
    assert answer.startswith("True")
    assert READER in modules
    assert not modules & {"transformers", "sentence_transformers", "peft"}


def test_the_runtime_keeps_no_record_of_its_use(warm_models, tmp_path, monkeypatch):
    """With telemetry on, it would queue events under the user's cache folder."""
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    _, modules = imported("check", "Climate change is a hoax.")
    assert "onnxruntime" in modules
    assert not list(tmp_path.rglob(".onnxruntime"))
