from argparse import Namespace

from bot.cli.doctor import doctor
from bot.cli.opening import database
from bot.settings import Settings
from pipeline.types import Account
from storage.accounts import Accounts
from tests.fakeweb import FakeWeb


async def test_doctor_tries_shipped_and_imported_press_feeds(warm_models, monkeypatch, capsys):
    monkeypatch.setattr("bot.court.factory.Models", lambda: warm_models)
    async with FakeWeb() as web:
        shipped, imported = (Account(name, "rss", f"{web.url}/{name}") for name in ("Bank", "Town"))
        monkeypatch.setattr("bot.cli.doctor.shipped_accounts", lambda: (shipped,))
        monkeypatch.delenv("CLAIMCOURT_NO_WEB")
        settings = Settings(sources=web.settings())
        async with database(settings) as db:
            await Accounts(db).add([imported])
        assert await doctor(Namespace(config=None), settings) == 1
    out = capsys.readouterr().out
    assert all(f"{name}'s press feed: it answered HTTP 404" in out for name in ("Bank", "Town"))
