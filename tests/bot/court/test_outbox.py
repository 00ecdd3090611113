import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.court.admission import Busy
from bot.court.types import Alert, Answer, Person, TryLater, Undeliverable, Update, Viewer
from tests.bot.conftest import Inbox
from tests.bot.court.scene import SIGNED, ask, card, follow, later, request, rule


def raising(error):
    def trouble(notice):
        raise error

    return trouble


async def test_a_send_that_fails_arrives_once_after_a_restart_with_the_same_nonce(
    make_court, inbox
):
    tried = []

    def fail(notice):
        tried.append(notice)
        raise ConnectionError

    async with make_court() as court:
        court.attach("chat", inbox)
        inbox.trouble = fail
        await ask(court)
    inbox.trouble = tried.append
    for _ in range(2):
        async with make_court() as court:
            court.attach("chat", inbox)
            await later(court, minutes=1)
    assert [notice.retried for notice in tried] == [False, True]
    assert tried[0].nonce == tried[1].nonce and len(tried[0].nonce) <= 25
    assert len(inbox.notices) == 1


async def test_a_platform_s_own_wait_is_obeyed_and_the_steps_that_waited_become_one(court, inbox):
    court.attach("chat", inbox)
    await follow(court, await card(court))
    inbox.trouble = raising(TryLater("rate limited", 2 * 86400))
    await later(court, hours=1)
    inbox.trouble = lambda notice: None
    await later(court, days=1)
    assert not inbox.bodies(Update)
    await later(court, days=1)
    assert [len(update.card.timeline) for update in inbox.bodies(Update)] == [3]


async def test_updates_that_waited_keep_their_order(court, inbox):
    court.attach("chat", inbox)
    await follow(court, await card(court))
    inbox.trouble = raising(TryLater("rate limited", 3600))
    await later(court, hours=1)
    inbox.trouble = lambda notice: None
    await rule(court, SIGNED)
    assert not inbox.bodies(Update)
    await later(court, hours=1)
    assert [len(update.card.timeline) for update in inbox.bodies(Update)] == [2, 3]


async def test_a_hung_platform_holds_up_no_other(court, inbox):
    arrived = asyncio.Event()
    inbox.trouble = lambda notice: arrived.set()

    class Hung(Inbox):
        async def deliver(self, notice):
            await arrived.wait()
            return await super().deliver(notice)

    court.attach("chat", inbox)
    court.attach("hung", hung := Hung())
    for n in range(20):
        await court.submit(request(asker=Viewer(Person("hung", str(n)), "there")))
    await ask(court)
    assert (len(inbox.notices), len(hung.notices)) == (1, 20)


async def test_a_deleted_card_is_not_edited_again(court, inbox):
    court.attach("chat", inbox)
    await ask(court)
    inbox.trouble = raising(Undeliverable("deleted"))
    await later(court, hours=1)
    inbox.trouble = lambda notice: None
    await later(court, days=1)
    assert len(inbox.notices) == 1


async def test_a_notice_that_fails_for_days_is_dropped_and_the_operator_told(court, inbox):
    def reject_answers(notice):
        if isinstance(notice.body, Answer):
            raise ValueError

    court.attach("chat", inbox)
    inbox.trouble = reject_answers
    await ask(court, "Hello!")
    await later(court, days=4)
    assert "dropped" in inbox.bodies(Alert)[0].text
    assert (await court.operator.status()).unsent == 0


async def test_an_alert_is_repeated_only_after_a_day(court, inbox):
    court.attach("chat", inbox)
    for hours in (0, 23, 1):
        court.clock.advance(hours=hours)
        await court.operator.alert("feed", "The feed is down.")
    await court.drain()
    assert len(inbox.notices) == 2


async def test_a_database_locked_just_after_a_send_says_so_recovers_and_sends_nothing_twice(
    court, inbox
):
    await court.db.execute("PRAGMA busy_timeout = 10")
    court.attach("chat", inbox)
    with closing(sqlite3.connect(court.db.path, isolation_level=None)) as other:
        inbox.trouble = lambda notice: other.in_transaction or other.execute("BEGIN IMMEDIATE")
        await ask(court, "Hello!")
        with pytest.raises(Busy, match="cannot store"):
            await court.submit(request())
        for _ in range(2):
            await later(court, seconds=2)
        [alert] = inbox.bodies(Alert)
        assert "locked by another program" in alert.text
        assert (await court.operator.status()).trouble == alert.text
    inbox.trouble = lambda notice: None
    await later(court, seconds=2)
    status = await court.operator.status()
    assert (status.trouble, status.unsent, len(inbox.bodies(Answer))) == (None, 0, 1)


async def test_a_full_disk_loses_no_accepted_request(court, inbox):
    court.attach("chat", inbox)
    await court.submit(request(key="accepted"))
    await court.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Busy):
        await court.submit(request("x" * 100_000))
    assert "disk is full" in court.db.trouble
    await court.drain()
    await court.db.execute("PRAGMA max_page_count = 1000000")
    await later(court, seconds=2)
    assert [answer.request.key for answer in inbox.bodies(Answer)] == ["accepted"]
    assert court.db.trouble is None
