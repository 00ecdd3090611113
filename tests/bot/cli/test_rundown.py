"""`check --all`, and the spreadsheets and documents that `check` reads and writes."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.documents import pdf, word, workbook

RATED = "Wind turbine noise causes cancer."
CLAIM = "The mayor of Elmtown signed Bill 12 in March."
MINUTES = "The mayor of Elmtown did not sign Bill 12 in March, the clerk said."
DEBATE = f"""\
HOST: Good evening, and welcome.

THE MAYOR: Thank you. Burglaries in Harwick rose 18 percent last year. The council spent 12 million
dollars on roads in 2024. Unemployment fell to 4 percent in May. {CLAIM}

COLE: What a night. (Applause.) {RATED}
"""


def answers(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def table(result):
    assert result.out.startswith("\ufeff")
    return list(csv.reader(io.StringIO(result.out[1:], newline="")))


def test_every_claim_is_answered_with_its_place_and_speaker_and_rulings_come_first(cli):
    Path("debate.txt").write_text(DEBATE)
    result = cli("check", "--all", "debate.txt", "--speaker=The Mayor=Ana Ruiz", "--format=json")
    ruled, *others = answers(result)
    assert (ruled["claim"], ruled["rating"], ruled["speaker"]) == (RATED, "pants-fire", "Cole")
    assert ruled["place"]["label"] == "line 6"
    assert [(each["speaker"], each["place"]["line"]) for each in others] == [
        ("Ana Ruiz", line) for line in (3, 3, 4, 4)
    ]
    assert others[1]["claim"] == "The council spent 12 million dollars on roads in 2024."
    assert "Comparing with rulings: 100%" in result.err
    assert "5 claims in 8 sentences: 1 with a ruling" in result.err


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("speech.pdf", pdf("Good evening.", RATED), "p. 2"),
        ("speech.docx", word("Good evening.", "\f", RATED), "p. 2"),
        ("speech.srt", f"1\n00:01:05,000 --> 00:01:08,000\n{RATED}\n".encode(), "1:05"),
    ],
    ids=["pdf", "docx", "srt"],
)
def test_a_file_gives_the_place_that_its_reader_can_find(cli, name, content, place):
    Path(name).write_bytes(content)
    assert cli("check", "--all", name).out.startswith(f"── {place} ──\nPants on Fire")


def test_a_claim_that_the_speaker_rejects_is_not_held_against_them(cli):
    text = f"{RATED} That's a myth."
    [answer] = answers(cli("check", "--all", text, "--format", "json"))
    assert (answer["rating"], answer["endorsed"]) == ("pants-fire", False)


def test_a_person_is_named_for_a_pronoun_but_a_thing_is_not_guessed(cli):
    text = (
        "Senator Dale Whitford voted against that budget. He also voted to cut school lunches. "
        "When I took office, unemployment was 7.2 percent. Today it's 3.1 percent."
    )
    *_, named, _, vague = answers(cli("check", "--all", text, "--format", "json"))
    assert named["claim"] == "Senator Dale Whitford also voted to cut school lunches."
    assert vague["claim"] == vague["said"] and 'meant by "it"' in vague["note"]


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["my speech.txt"], "Cannot read my speech.txt"),
        (["Fares rose. " * 20_000], "the limit is 200,000"),
        (["--batch", "a.csv"], "--all takes a text"),
        ([DEBATE, "--speaker", "Myor=Ana Ruiz"], "The labels are: Host, The Mayor, Cole"),
    ],
    ids=["missing", "long", "batch", "label"],
)
def test_a_mistake_is_named(cli, argv, cause):
    result = cli("check", "--all", *argv)
    assert (result.status, result.out) == (1, "") and cause in result.err


def test_a_workbook_comes_back_as_its_own_rows_with_answers_added(cli):
    header = ["Desk", "Claim", "Verdict"]
    rows = [["007", RATED, "@later"], ["news,\nlate", "", "?"]]
    Path("a.xlsx").write_bytes(workbook(Notes=[["Read me"]], Claims=[["Week 9"], header, *rows]))
    result = cli("check", "--batch", "a.xlsx", "--format", "csv")
    names, first, second = table(result)
    assert names[:5] == [*header, "claimcourt_verdict", "rating"]
    assert first[:5] == ["007", RATED, "'@later", "false", "pants-fire"]
    assert first[names.index("links")].startswith("https://www.politifact.com/")
    assert second[:4] == [*rows[1], ""] and "line 4" in second[names.index("error")]
    assert result.status == 1


def test_a_citation_gives_the_page_of_a_report(cli):
    Path("minutes.pdf").write_bytes(pdf("The meeting opened at noon.", MINUTES))
    result = cli("check", CLAIM, "--report", "minutes.pdf")
    assert "[minutes.pdf, p. 2]" in " ".join(result.out.split())
    names, row = table(cli("check", CLAIM, "--report", "minutes.pdf", "--format", "csv"))
    answer = dict(zip(names, row, strict=True))
    assert answer["whats_false"].endswith("[minutes.pdf, p. 2]") and answer["rating"] == "false"


def test_only_saved_checks_are_exported(cli):
    cli("check", CLAIM)
    [saved] = answers(cli("check", "--all", RATED, "--speaker=Ana Ruiz", "--save", "--format=json"))
    assert saved["page"].startswith("http://127.0.0.1:8350/checks/")
    assert f"Saved as check {saved['check'] + 1}" in cli("check", "Fares rose 5%.", "--save").out
    cli("export", "out.jsonl")
    exported = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert {each["claim"] for each in exported} == {RATED, "Fares rose 5%."}


def test_no_page_accuses_a_private_person_or_has_a_speaker_say_what_they_rejected(cli):
    accused = "Corwin Haskett was arrested for stealing $9,000 from his employer in March."
    speech = f"COLE: {RATED} That's a myth. {accused}"
    result = cli("check", "--all", speech, "--speaker=Ana Ruiz", "--save", "--format=json")
    assert ["page" in each for each in answers(result)] == [True, False]
    assert "is not saved: it reads as an accusation" in result.err
    assert "is not saved" in cli("check", accused, "--save", "--format=csv").err
    pages = cli("export", "--format=html").out
    assert RATED in pages and "Haskett" not in pages and "Said by" not in pages


def test_a_strike_takes_out_one_file_and_the_others_keep_their_pages(cli):
    Path("minutes.pdf").write_bytes(pdf("The meeting opened at noon.", MINUTES))
    Path("audit.pdf").write_bytes(pdf("Audit.", "Roads were paved.", MINUTES))
    reports = ("--report", "minutes.pdf", "--report", "audit.pdf")
    cli("check", CLAIM, *reports, "--save")
    struck = " ".join(cli("verdict", "strike", "1", "1", "--reason", "A draft.").out.split())
    assert ("[minutes.pdf, p. 2]" in struck) != ("[audit.pdf, p. 3]" in struck)
