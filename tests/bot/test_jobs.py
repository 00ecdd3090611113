import asyncio

from bot.court.types import Alert, Update
from bot.jobs import schedule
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
