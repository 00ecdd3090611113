"""Released names, called as they were released."""

import datetime as dt
import pickle
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from pkgutil import resolve_name

import aiohttp
import pytest

from bot.court.types import Person, Request, Viewer, utc_now
from bot.settings import Secrets, Settings
from pipeline.moved import MOVED
from pipeline.types import Claim, Evidence
from storage.database import Database


@pytest.fixture
async def db(tmp_path):
    db = await Database.open(tmp_path / "court.db")
    yield db
    await db.close()


@pytest.fixture
async def court(db):
    """Built by hand, with no model loaded."""
    from bot.known import KnownClaims

    from bot.court.service import Court
    from bot.workers import LocalWorkers

    async with aiohttp.ClientSession() as session:
        known, workers = KnownClaims(db, embed=None), LocalWorkers(models=None)
        court = Court(Settings(), Secrets(), db, known, workers, session, utc_now)
        yield court
        await court.gatherer.close()
        await workers.close()


@pytest.mark.parametrize("key", MOVED)
def test_every_entry_leads_somewhere(key):
    assert resolve_name(key.partition("(")[0] if ":" in key else f"{key}:")


@pytest.mark.parametrize("module", ["bot.lab", "storage.letters"])
def test_an_old_module_can_be_a_program_s_first_import(module):
    subprocess.run([sys.executable, "-c", f"import {module}"], check=True)


def test_an_old_module_is_the_new_one(monkeypatch):
    monkeypatch.setattr("bot.x.line.TIMEOUT", 1)
    assert import_module("bot.x.transport").TIMEOUT == 1


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from bot.court.docket import Gavel  # noqa: F401


def test_old_pickles_load():
    from bot.files.claims import BatchRow

    assert pickle.loads(b"cbot.files.claims\nCase\n.") is BatchRow


async def test_the_court_s_parts_take_their_old_keywords(court):
    from bot.court.caseload import Caseload
    from bot.court.hearing import Hearing
    from bot.court.pump import Pump
    from bot.outbox import Outbox

    outbox = Outbox(court.db, court.cards.answer_to, utc_now)
    caseload = Caseload(
        court.db,
        court.settings,
        court.known,
        hearing=Hearing(court.known, court.gatherer, court.workers),
        histories=court.histories,
        subscriptions=court.subscriptions,
        rationales=None,
        outbox=outbox,
        clock=utc_now,
    )
    outbox.attach("chat", None)
    assert isinstance(caseload.pump, Pump)
    assert isinstance(outbox.pumps["chat"], Pump)
    request = Request("m1", Viewer(Person("chat", "ann")), "A claim.")
    assert await court.histories.enter(request, heard=[]) is None


async def test_x_still_takes_the_court_and_the_database(court):
    from bot.x.desk import Desk
    from bot.x.line import Keys, Line

    from bot.x.adapter import XAdapter
    from bot.x.client import XClient
    from bot.x.inbox import Inbox
    from bot.x.retention import held_about

    keys = Keys("a", "b", "c", "d")
    client = XClient(keys, court.settings.x, court.db, court.session, utc_now, court.operator.alert)
    Inbox(court, client, desk=Desk(court))
    assert isinstance(client.line, Line)
    assert (client.line.pauses(), await client.budget.spent()) == ([], {})
    assert (await held_about(db=court.db, person=Person("x", "7")))["x_mentions"] == []
    assert "0 drafts" in await XAdapter(court, keys).status()


async def test_discord_s_parts_are_where_they_were(court):
    from bot.discord.markup import safe
    from bot.discord.reading import CANNOT_SEE

    from bot.discord import messages
    from bot.discord.client import CourtBot
    from bot.discord.delivery import Courier

    assert isinstance(CourtBot(court, court.settings.discord).courier, Courier)
    assert messages.panel(safe("*", 9), CANNOT_SEE).embeds[0].title == r"\*"


async def test_storage_takes_its_old_names(db):
    from storage.letters import Letters

    from storage.records import Reading
    from storage.requests import Requests

    requests, now = Requests(db), utc_now()
    await requests.add(Request("m1", Viewer(Person("chat", "ann")), "Hi."), "digest", now, now)
    await requests.finish(1, reading=Reading(note="No claim."))
    filed = await requests.get(1)
    assert filed.reading == Reading(note="No claim.")
    assert replace(filed, reading=None).reading is None
    assert await Letters(db).count() == 0


def test_the_pipeline_takes_its_old_names():
    from pipeline.defense.wording import is_hearsay

    from pipeline.training.replay import Event, Hearing

    event = Event("tweets", Claim("Fares rose."), dt.datetime.now(dt.UTC), None, training=False)
    assert Hearing(event=event, step="1 h", evidence=Evidence()).event is event
    assert not is_hearsay("Fares rose.", "Fares rose.")
