"""A database that the first release wrote opens whole."""

import datetime as dt
import sqlite3
from contextlib import closing

import pytest

from bot.court.archive import export
from bot.court.types import Update
from pipeline.types import Claim, Rating, Verdict
from storage.cases import Cases
from storage.codec import decode
from storage.database import Database
from storage.factchecks import FactChecks
from storage.histories import Source, StoredHistories
from storage.outbox import StoredNotices
from storage.records import Assertion, ParsedRequest, Route, ServerRules
from storage.requests import Requests
from storage.servers import Servers
from storage.subscriptions import StoredSubscriptions
from storage.xmentions import Wish
from storage.xstore import XStore
from tests.storage.files import write_released

NOON = dt.datetime(2026, 3, 2, 12, tzinfo=dt.UTC)
SIGNED = "The mayor of Elmtown signed Bill 12."
BRIDGE = "Elmtown's new bridge cost $400 million."


@pytest.fixture
async def db(tmp_path):
    db = await Database.open(write_released(tmp_path / "old.db"))
    yield db
    await db.close()


async def test_it_is_sound_and_its_rulings_are_found(db):
    assert await db.problems() == []
    checks = FactChecks(db)
    [check] = await checks.by_ids(await checks.by_words(["bridge"], 5, NOON.date()))
    assert (check.statement, check.rating) == (BRIDGE, Rating.FALSE)


async def test_upgrading_changes_no_stored_value(db, tmp_path):
    with closing(sqlite3.connect(write_released(tmp_path / "untouched.db"))) as old:
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'migrations'"
        for (table,) in old.execute(tables).fetchall():
            before = old.execute(f"SELECT * FROM {table}")
            width, after = len(before.description), await db.fetch(f"SELECT * FROM {table}")
            assert [row[:width] for row in after] == before.fetchall(), table


async def test_upgrading_erases_the_screenshot_text_that_an_erasure_had_left(tmp_path):
    with closing(sqlite3.connect(write_released(tmp_path / "old.db"))) as old:
        old.executescript(
            """UPDATE requests SET author = NULL, body = json_set(
                   body, '$.author', NULL, '$.text', '', '$.images', json('[]')) WHERE id = 1"""
        )
    db = await Database.open(tmp_path / "old.db")
    filed = await Requests(db).get(1)
    await db.close()
    assert filed.parsed.read is None


async def test_a_correction_is_taken_on_by_the_same_claim_under_another_date(db):
    cases = Cases(db)
    corrected = await cases.find("key-2")
    assert corrected.public
    dated = await cases.open("key-2-dated", corrected.subject, NOON)
    assert await cases.join_family(dated, "key-2")
    assert sorted(await cases.family_of(corrected.id)) == [corrected.id, dated]


async def test_cases_keep_their_evidence_and_their_next_step(db):
    case = await Cases(db).find("key-1")
    assert case.finding.judgement.whats_true[0].url == case.finding.reports[0].url
    assert await Cases(db).due(NOON + dt.timedelta(days=1), 5) == [(case.id, "key-1")]
    assert (await Cases(db).find("key-2")).finding.judgement.ruling.check.statement == BRIDGE


async def test_cards_keep_their_timelines_and_corrections(db):
    signed, bridge = [card async for card in export(db)]
    assert [look.verdict for look in signed.timeline] == [Verdict.UNVERIFIED, Verdict.TRUE]
    assert bridge.judgement.rating is bridge.override.rating is Rating.MOSTLY_FALSE
    assert await Servers(db).rules("discord:town") == ServerRules(
        cooldown=30, review_channel="review"
    )
    assert [act.action for act in await Servers(db).audit("discord:town", 5)] == ["correct"]


async def test_requests_and_notices_that_were_waiting_still_are(db):
    requests, notices = Requests(db), StoredNotices(db)
    assert await requests.due(NOON) == [(3, "discord:town", "discord:ann")]
    assert (await requests.get(1)).parsed.read == "Words in a picture"
    parsed = ParsedRequest((Assertion(Claim(SIGNED), "author"),))
    assert await requests.recall("digest-1", NOON) == parsed
    [waiting] = await notices.due("discord", NOON + dt.timedelta(days=1), False, 5)
    assert decode(Update, (await notices.begin(waiting)).body).card.judgement.claim == SIGNED


async def test_members_keep_their_subscriptions_and_histories(db):
    followed = await StoredSubscriptions(db).owned("discord:ben", Route.DM)
    assert {each.label for each in followed} == {SIGNED, "bridges"}
    histories, ben = StoredHistories(db), Source("discord:ben", "discord:town")
    assert await histories.consent(ben)
    assert {entry.claim for entry in await histories.entries(ben, 5)} == {SIGNED, BRIDGE}
    assert (await histories.sums(ben)).by_topic[""] == (90 + Rating.MOSTLY_FALSE.confidence, 2)


async def test_x_keeps_its_drafts_opt_outs_spending_and_cursor(db):
    x = XStore(db)
    [draft] = await x.drafts.pending()
    assert (draft.claim, (await x.mentions.get(draft.mention)).card) == (SIGNED, 1)
    assert await x.mentions.wish("9") is Wish.STOP
    assert await x.spending.on(NOON.date()) == {"reading": 0.25}
    assert await x.cursors.get("x-mentions:1") == "101"
