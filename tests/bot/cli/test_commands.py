import asyncio
import datetime as dt
import json
from pathlib import Path

from bot.cli.opening import database
from bot.court.types import Person, Request, Viewer
from bot.discord.invite import Application, invite_url
from bot.settings import Settings
from storage.xdrafts import Draft, Kind, State, XDrafts

STATEMENT = "The mayor of Elmtown closed every public library."
RULINGS = (
    f"URL;Statement;Ruling;Published\nhttps://politifact.com/a/;{STATEMENT};False;02/03/2026\n"
)


def verdict(cli):
    return json.loads(cli("check", STATEMENT, "--format", "json").out)["verdict"]


def test_an_import_is_all_or_nothing_and_can_be_repeated(cli):
    Path("rulings.csv").write_text(RULINGS + "https://politifact.com/b/;;True;\n")
    status, out, err = cli("import", "factchecks", "rulings.csv", "--date-order", "dmy")
    assert (status, out) == (1, "") and 'line 3: "statement" is missing' in err
    assert verdict(cli) == "unverified"

    Path("rulings.csv").write_text(RULINGS + "https://politifact.com/b/;Fares rose.;Truish;\n")
    status, out, err = cli("import", "factchecks", "rulings.csv", "--date-order", "dmy")
    assert status == 0 and "2 new or changed" in out
    assert "100%" in err and '"Truish" (1)' in err
    assert "PolitiFact rated this False on 2 Mar 2026" in cli("check", STATEMENT).out
    assert "0 new or changed" in cli("import", "factchecks", "rulings.csv", "--date-order=dmy").out


def test_imported_accounts_and_posts_are_evidence(cli):
    said = "We will close the harbour bridge for repairs in June."
    Path("accounts.csv").write_text("name,handle\nDana Reyes,@DanaReyes\n")
    Path("posts.tsv").write_text(
        f"handle\tid\ttime\ttext\nDanaReyes\t12\t2026-03-01 09:00\t{said}\n"
    )
    assert cli("import", "accounts", "accounts.csv").out == "Read 1 account: 1 new or changed.\n"
    assert cli("import", "posts", "posts.tsv").out == "Read 1 post: 1 new or changed.\n"
    claim = "Dana Reyes said the harbour bridge will close for repairs in June."
    assert "https://x.com/DanaReyes/status/12" in cli("check", claim).out


def test_a_draft_is_listed_safely_and_decided_once(cli):
    async def add():
        async with database(Settings()) as db:
            for key in "ab":
                now = dt.datetime.now(dt.UTC)
                await XDrafts(db).add(
                    Draft(key, Kind.REPLY, f"No\x1b[2J {key}", State.PENDING, now)
                )

    asyncio.run(add())
    assert "| No a\n" in cli("drafts").out
    assert cli("drafts", "approve", "1") == (0, "Draft 1 is approved.\n", "")
    status, out, err = cli("drafts", "reject", "1", "2", "3")
    assert (status, out) == (1, "Draft 2 is rejected.\n")
    assert err == "Draft 1 is already approved.\nThere is no draft 3.\n"
    assert cli("drafts").out == ""


def test_a_person_gets_their_own_data_and_nobody_elses(cli, make_court):
    async def ask():
        async with make_court() as court:
            for user, text in (("12", STATEMENT), ("34", "Fares rose by half in Elmtown.")):
                await court.submit(Request(user, Viewer(Person("x", user), "x"), text))
            await court.drain()

    asyncio.run(ask())
    status, out, _ = cli("export", "--person", "x:12")
    assert status == 0 and "x_mentions" in json.loads(out)
    assert STATEMENT in out and "Fares" not in out


def test_doctor_prints_the_invite_for_a_good_token(cli, monkeypatch):
    async def accepted(token):
        return Application(4242, "Elmtown Checks", reads_messages=False)

    monkeypatch.setenv("CLAIMCOURT_DISCORD_TOKEN", "token-of-the-bot")
    monkeypatch.setattr("bot.cli.doctor.check_token", accepted)
    status, out, _ = cli("doctor")
    assert status == 0 and invite_url(4242) in out and "right-clicking" in out


def test_doctor_passes_a_bare_set_up_and_says_what_is_off(cli):
    status, out, _ = cli("doctor")
    marks = {line[5:23].strip(): line[:4].strip() for line in out.splitlines()}
    assert status == 0
    assert (marks["database"], marks["models"]) == ("ok", "ok")
    assert (marks["Discord"], marks["X"], marks["outside sources"]) == ("note",) * 3
    assert {"spaCy's model", "screenshots"} <= marks.keys()


def test_doctor_names_a_damaged_database_and_missing_keys(cli, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_X_API_KEY", "key-of-the-app")
    path = Settings().storage.database
    path.parent.mkdir()
    path.write_text("not a database" * 100)
    status, out, _ = cli("doctor")
    assert status == 1 and "2 problems" in out
    assert "Restore a backup" in out and "CLAIMCOURT_X_ACCESS_SECRET" in out
    assert "key-of-the-app" not in out
