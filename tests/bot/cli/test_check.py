import json
import subprocess
import sys
from pathlib import Path

import pytest

RATED = "Wind turbine noise causes cancer."
CLAIM = "The mayor of Elmtown signed Bill 12."
REPORTS = [
    {
        "url": "https://news1.example/story",
        "text": "The mayor of Elmtown signed Bill 12 on Monday at city hall.",
        "date": "2026-03-01",
    },
    {
        "url": "https://news2.example/story",
        "text": "Bill 12 became law in Elmtown after the mayor signed it this week.",
        "date": "2026-03-02",
    },
]


def jsonl(name, *rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path(name).write_text("\n".join(lines))
    return name


def test_help_imports_no_model_library():
    command = [sys.executable, "-X", "importtime", "-m", "bot", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "bot.cli.parser" in imported and "check" in done.stdout
    assert not imported & {"torch", "transformers", "sentence_transformers", "spacy", "sklearn"}


def test_a_rated_claim_shows_its_ruling_as_a_paraphrase(cli):
    status, out, err = cli("check", RATED)
    assert status == 0 and err.startswith("The index is nearly empty") and err.count("\n") == 1
    assert out.startswith("Pants on Fire") and "PolitiFact rated this" in out
    assert out.index("What's false") < out.index("What's true")
    assert "paraphrased" in out and "https://www.politifact.com/factchecks/" in out


def test_a_claim_beside_an_unreadable_link_is_checked_and_the_link_is_named(cli):
    status, out, _ = cli("check", f"{RATED} https://news1.example/story", "--format", "json")
    answer = json.loads(out)
    assert (status, answer["rating"]) == (0, "pants-fire")
    assert "Could not read that link" in answer["note"]


def test_json_is_one_line_that_keeps_the_contract(cli):
    (line,) = cli("check", RATED, "--format", "json").out.splitlines()
    answer = json.loads(line)
    assert (answer["id"], answer["claim"], answer["basis"]) == (None, RATED, "fact-check")
    assert (answer["verdict"], answer["rating"]) == ("false", "pants-fire")
    assert 0 <= answer["confidence"] <= 20
    assert answer["probabilities"].keys() == {"true", "half", "false"}
    assert sum(answer["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert answer["whats_true"] == [] and {"text", "url", "date"} <= answer["whats_false"][0].keys()
    assert [match["same_claim"] for match in answer["matches"]] == [True, *[False] * 4]
    assert answer["matches"][0]["ruling"] == "pants-fire"


def test_reports_are_evidence_until_as_of_hides_them(cli):
    command = ("check", CLAIM, "--report", jsonl("news.jsonl", *REPORTS), "--format", "json")
    answer = json.loads(cli(*command).out)
    assert (answer["verdict"], answer["basis"]) == ("true", "evidence")
    assert answer["whats_true"][0]["url"] in [report["url"] for report in REPORTS]
    earlier = json.loads(cli(*command, "--as-of", "28 Feb 2026").out)
    assert (earlier["verdict"], earlier["whats_true"]) == ("unverified", [])


def test_a_batch_answers_each_row_in_order_and_on_its_own(cli):
    batch = jsonl(
        "batch.jsonl",
        {"id": "with", "claim": CLAIM, "reports": REPORTS, "label": "false"},
        "{broken",
        {"id": "without", "claim": CLAIM, "label": "true", "ruling": "true"},
        {"id": "long", "claim": "Fares rose. " * 20_000},
        {"id": 5, "claim": "Good morning, everyone!"},
    )
    status, out, err = cli("check", "--batch", batch, "--format", "json")
    answers = [json.loads(line) for line in out.splitlines()]
    assert [(answer["id"], answer.get("verdict")) for answer in answers] == [
        ("with", "true"),
        (None, None),
        ("without", "unverified"),
        ("long", None),
        (5, "no-claim"),
    ]
    assert "line 2" in answers[1]["error"] and "limit" in answers[3]["error"]
    assert (status, err.splitlines()[1:]) == (1, ["2 of 5 rows could not be checked."])


def test_the_reply_for_x_is_a_json_string_in_a_batch(cli):
    Path("batch.csv").write_text(f"ID;Claim\r\n1;{RATED}\r\n", "utf-8-sig")
    status, out, _ = cli("check", "--batch", "batch.csv", "--format", "x")
    assert status == 0 and len(out.splitlines()) == 1
    assert json.loads(out) + "\n" == cli("check", RATED, "--format", "x").out


@pytest.mark.parametrize(
    ("argv", "status", "cause"),
    [
        ([], 2, "usage"),
        (["check"], 2, "is required"),
        (["check", CLAIM, "--as-of", "01/02/2026"], 2, "could be 2 January 2026 or 1 February"),
        (["check", CLAIM, "--report", "gone.txt"], 1, "Cannot read gone.txt"),
        (["check", "--batch", "."], 1, "Cannot read ."),
        (["check", "--image", "gone.png"], 1, "gone.png: No such file"),
        (["check", "https://news.example/story", "--no-web"], 1, "link"),
        (["--config", "gone.toml", "check", CLAIM], 1, "gone.toml"),
        (["check", CLAIM, "--config", "typo.toml"], 1, "Did you mean steps?"),
        (["export"], 1, "There is no database"),
    ],
)
def test_a_mistake_gets_its_cause_and_no_traceback(cli, argv, status, cause):
    Path("typo.toml").write_text("[schedule]\nstep = 1")
    result = cli(*argv)
    assert (result.status, result.out) == (status, "")
    assert cause in result.err and "Traceback" not in result.err
