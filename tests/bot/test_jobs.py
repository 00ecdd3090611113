import asyncio
import datetime as dt

from bot.court.types import Alert, Update
from bot.jobs import keep_time, schedule
from tests.bot.court.scene import card, follow


async def run_until(court, inbox, kind):
    arrived = asyncio.Event()
    inbox.trouble = lambda notice: isinstance(notice.body, kind) and arrived.set()
    court.attach("chat", inbox)
    scheduler = schedule(court)
    scheduler.start()
    try:
        await asyncio.wait_for(arrived.wait(), 60)
    finally:
        scheduler.shutdown()
    await court.drain()


async def test_a_step_that_fell_due_while_the_bot_was_off_is_taken_at_start(
    make_court, inbox, clock
):
    async with make_court() as court:
        await follow(court, await card(court))
    clock.advance(hours=5)
    async with make_court() as court:
        await run_until(court, inbox, Update)
    assert len(inbox.bodies(Update)) == 1


async def test_a_job_that_fails_alerts_the_operator(court, inbox):
    async def expire():
        raise KeyError

    court.privacy.expire = expire
    await run_until(court, inbox, Alert)
    assert "expire job failed" in inbox.bodies(Alert)[0].text


async def test_jobs_go_on_after_the_clock_is_set_back(court):
    swept = asyncio.Event()

    async def sweep():
        swept.set()

    court.sweep = sweep
    scheduler = schedule(court)
    for job in scheduler.get_jobs():
        job.modify(next_run_time=dt.datetime.now(dt.UTC) + dt.timedelta(hours=3))
    scheduler.start()
    keeping = asyncio.create_task(keep_time(scheduler))
    try:
        await asyncio.wait_for(swept.wait(), 60)
    finally:
        keeping.cancel()
        scheduler.shutdown()
