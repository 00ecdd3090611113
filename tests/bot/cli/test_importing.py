import asyncio
from pathlib import Path

from tests.fakefeed import data_feed, entry
from tests.fakeweb import FakeWeb


def test_opposite_rulings_at_one_address_are_named(cli):
    Path("rulings.csv").write_text(
        "url,statement,ruling\n"
        "https://www.politifact.com/a/,Fares rose.,True\n"
        "https://politifact.com/a,Fares rose.,False\n"
        + "https://politifact.com/b,Rents fell.,True\n"
        * 2
    )
    status, _, err = cli("import", "factchecks", "rulings.csv")
    assert status == 0 and err.count("Rows give different") == 1
    assert 'politifact.com/a. The last is kept, "false: Fares rose.", and not "true: ' in err
    assert "PolitiFact rated this False" in cli("check", "Fares rose.").out


def test_one_handle_with_two_names_is_named(cli):
    Path("accounts.csv").write_text("name,handle\nAnn Lee,Mayor\nBob Ray,@mayor\n")
    status, _, err = cli("import", "accounts", "accounts.csv")
    assert status == 0 and 'kept, "Bob Ray", and not "Ann Lee"' in err


def test_claimreview_is_imported_once_and_its_strangers_are_named(cli):
    post = entry("https://washingtonpost.com/a", "Fares rose.", "Four Pinocchios")
    feed = data_feed(post, entry("https://junk.example/a", "Fares rose.", "True"), {"item": None})
    Path("cut.json").write_bytes(feed[:-5])
    Path("data.json").write_bytes(feed)
    status, _, err = cli("import", "factchecks", "cut.json")
    assert status == 1 and "cut short" in err
    status, out, err = cli("import", "factchecks", "data.json")
    assert status == 0 and "1 new or changed" in out and "junk.example (1)" in err
    assert "0 new or changed" in cli("import", "factchecks", "data.json").out
    _, out, err = cli("check", "Fares rose.")
    assert "Four Pinocchios" in out and "nearly empty" in err and "claimcourt run" in err


def test_a_summary_does_not_replace_the_article(cli):
    url, article = "https://politifact.com/a", "The council's own accounts show no rise. " * 9
    Path("rulings.csv").write_text(f"url,statement,ruling,text\n{url},Fares rose.,False,{article}")
    Path("data.json").write_bytes(data_feed(entry(url, "Fares rose.", why="They fell.")))
    for name in ("rulings.csv", "data.json"):
        assert cli("import", "factchecks", name).status == 0
    assert "own accounts" in cli("check", "Fares rose.").out


async def test_claimreview_is_imported_from_an_address(cli, monkeypatch):
    async with FakeWeb() as web:
        url = web.serve("/data.json", data_feed(entry("https://afp.com/a", "Fares rose.")))

        async def imported(address):
            return await asyncio.to_thread(cli, "import", "factchecks", address)

        assert "the web is turned off" in (await imported(url)).err
        monkeypatch.delenv("CLAIMCOURT_NO_WEB")
        assert "HTTP 404" in (await imported(f"{web.url}/gone")).err
        assert "not ClaimReview" in (await imported(web.serve("/page", "<html>"))).err
        assert "1 new or changed" in (await imported(url)).out
