"""An editor at the command line."""

import asyncio
import datetime as dt
import json
import shlex
import sys

from bot.cli.opening import database, ready_court
from bot.settings import Settings, load
from pipeline.types import Report
from storage.xdrafts import Draft, Kind, State, XDrafts
from tests.bot.discord.scenes import DENIALS, NEW

REPORTS = [Report(DENIALS[1], title="minutes.txt"), Report(DENIALS[2], "https://news.example/a")]


async def save(text):
    async with ready_court(load(None)) as court:
        outcome = await court.check(text, reports=REPORTS)
        return await court.saved.add(*outcome.claims, *outcome.judgements)


def reviews(cli):
    return cli("export", "--format", "claimreview").out.count('"ClaimReview"')


def test_a_saved_check_is_approved_struck_corrected_withdrawn_and_restored(cli):
    why = ("--reason", "The clerk says so.")
    asyncio.run(save(NEW))
    assert reviews(cli) == 0
    assert cli("verdict", "approve", "1").status == 0 and reviews(cli) == 1
    assert cli("verdict", "unapprove", "#1").status == 0 and reviews(cli) == 0

    assert "Line 2" in cli("verdict", "show", "1").out
    assert "no line 9" in cli("verdict", "strike", "1", "9", *why).err
    assert "struck 1 source" in cli("verdict", "strike", "1", "1", *why).out
    assert "Line 2" not in cli("verdict", "show", "1").out
    assert "#1 Unverified" in cli("verdict", "strike", "1", "1", *why).out
    assert "False · estimate from 2" in cli("verdict", "reinstate", "1", *why).out

    corrected = cli("verdict", "correct", "1", "Mostly False", *why).out
    assert "Mostly False · corrected by an editor" in corrected and reviews(cli) == 1
    assert asyncio.run(
        save("In March, the Harwick town council shut the Elm Street library.")
    ).override.origin
    assert "withdrawn by an editor" in cli("verdict", "withdraw", "1", *why).out
    rows = cli("export", "--format", "jsonl").out.splitlines()
    assert [json.loads(row)["verdict"] for row in rows] == ["unverified"] * 2
    assert "False · estimate" in cli("verdict", "restore", "1", *why).out
    assert "no check 7" in cli("verdict", "approve", "7").err


def test_a_draft_is_edited_only_into_what_x_would_take(cli, monkeypatch):
    async def add():
        async with database(Settings()) as db:
            now = dt.datetime.now(dt.UTC)
            await XDrafts(db).add(Draft("a", Kind.REPLY, "As drafted.", State.PENDING, now))

    asyncio.run(add())
    for text, why in ((" ", "empty"), ("猫" * 140, "280 characters"), ("Ask @ana", "mention")):
        status, _, err = cli("drafts", "edit", "1", text)
        assert status == 1 and why in err
    assert "| As drafted." in cli("drafts").out
    assert cli("drafts", "edit", "1", "One.\r\nTwo.").status == 0
    append = "import sys; open(sys.argv[1], 'a').write(' Three.')"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", append]))
    assert cli("drafts", "edit", "1").status == 0
    assert "| One.\n| Two. Three.\n" in cli("drafts").out
    cli("drafts", "approve", "1")
    assert "already approved" in cli("drafts", "edit", "1", "Too late.").err
