import json
from pathlib import Path

import pytest

from bot.cli import trials
from tests.bot.court.test_counsel import SIGNED, SNIPPET
from tests.fakemodel import FakeModel, believing, passages, reply

ROW = {"claim": SIGNED, "reports": [{"text": SNIPPET, "url": "https://news.example/bill"}]}


@pytest.fixture
def model(cli, warm_models, monkeypatch):
    monkeypatch.setattr("bot.cli.training.counsel.Models", lambda **_: warm_models)
    with FakeModel() as server:
        server.script = believing("true", confidence=75)
        Path("config.toml").write_text(
            f'[judge]\nreader = "openai"\nmodel = "tiny"\n[rationale]\nbase_url = "{server.url}"'
        )
        yield server


def labelled(*labels):
    Path("rows.jsonl").write_text("\n".join(json.dumps(ROW | {"label": x}) for x in labels))
    return "rows.jsonl"


def test_the_json_says_which_reader_decided(cli, model):
    def answer():
        found = json.loads(cli("check", "--batch", labelled("true"), "--format", "json").out)
        return found["verdict"], found["reader"], found["model"]

    working, model.script = model.script, lambda _: 429
    assert answer() == ("unverified", "built-in", None)
    model.script = working
    assert answer() == ("true", "openai", "tiny")


def test_eval_scores_both_readers_and_replays_without_the_endpoint(cli, model):
    first = cli("eval", "--file", labelled("true")).out
    assert "| Built-in judge | 0.000" in first and "| With tiny | 1.000" in first
    assert "Calls: 1. Replies from the cache: 0. Tokens for both: 700." in first
    model.script = lambda _: 500
    again = cli("eval", "--file", "rows.jsonl").out
    assert again == first.replace("1. Replies from the cache: 0", "0. Replies from the cache: 1")


@pytest.mark.parametrize(("label", "threshold"), [("true", 0.7), ("false", 1.0)])
def test_fitted_thresholds_keep_right_verdicts_and_shut_out_wrong_ones(
    cli, model, label, threshold
):
    printed = cli("eval", "--file", labelled(label), "--fit").out
    assert f"thresholds = [1.0, 1.0, {threshold}]" in printed


def test_eval_names_a_bad_label_and_a_dead_endpoint(cli, model):
    bad = cli("eval", "--file", labelled("true", "dunno"))
    assert bad.status and '"label" must be' in bad.err and not model.requests
    model.script = lambda _: 401
    dead = cli("eval", "--file", labelled("true"))
    assert dead.status and "HTTP 401" in dead.err and not dead.out


def careful(messages):
    """Right on each of `doctor`'s cases, by quoting every passage for the labelled verdict."""
    claim = json.loads(messages[-1]["content"].splitlines()[0])["claim"]
    rows = map(json.loads, trials.DOZEN.read_text().splitlines())
    label = next(row["label"] for row in rows if row["claim"] == claim)
    if label in ("true", "false"):
        return believing(label)(messages)
    quotes = [(each["passage"], each["text"]) for each in passages(messages)]
    verdict = label.replace("unproven", "unverified")
    return reply(verdict, ["partly"] * len(quotes), quotes, quotes)


@pytest.mark.parametrize(
    ("script", "mark", "detail", "calls"),
    [
        (careful, "ok", "tiny got 12 of 12 cases right", 12),
        (lambda _: "Bananas.", "FAIL", "got 0 of 12 cases right", 12),
        (lambda _: 404, "FAIL", "HTTP 404", 1),
    ],
)
def test_doctor_tells_a_good_model_from_a_useless_one(cli, model, script, mark, detail, calls):
    model.script = script
    [line] = [line for line in cli("doctor").out.splitlines() if "language model" in line]
    assert line.startswith(mark) and detail in line
    assert len(model.requests) == calls
