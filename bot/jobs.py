"""The timetable. APScheduler only wakes things up: what is due is kept in the database."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.court.service import Court
from bot.evidence.polls import Polls
from storage.database import StorageError

log = logging.getLogger(__name__)

SWEEP_EVERY = dt.timedelta(seconds=2)
EXPIRE_EVERY = dt.timedelta(hours=1)


def schedule(court: Court) -> AsyncIOScheduler:
    """Every job runs as soon as the scheduler is started, and then at its interval."""
    # By default a job that is a second late is dropped.
    scheduler = AsyncIOScheduler(timezone=dt.UTC, job_defaults={"misfire_grace_time": None})
    polls = Polls(
        court.gatherer,
        court.known,
        on_rulings=lambda _: court.sweep(),
        on_alert=court.operator.alert,
    )
    if court.settings.sources.fills:
        court.operator.reporters.append(polls.commons.report)
    own = [(court.sweep, SWEEP_EVERY), (court.privacy.expire, EXPIRE_EVERY)]
    if court.settings.sources.online:
        own.append((court.linked_posts.purge, EXPIRE_EVERY))
    for job, every in (*own, *polls.jobs()):
        scheduler.add_job(
            _run,
            "interval",
            (job, court),
            name=job.__name__,
            seconds=every.total_seconds(),
            next_run_time=dt.datetime.now(dt.UTC),
        )
    return scheduler


async def keep_time(scheduler: AsyncIOScheduler) -> None:
    """APScheduler goes by the wall clock, so one that is set back would rest every job."""
    while True:
        await asyncio.sleep(SWEEP_EVERY.total_seconds())
        for job in scheduler.get_jobs():
            now = dt.datetime.now(dt.UTC)
            if job.next_run_time > now + job.trigger.interval:
                job.modify(next_run_time=now)


async def _run(job: Callable[[], Awaitable[None]], court: Court) -> None:
    try:
        await job()
    except StorageError as error:
        await court.operator.alert("storage", str(error))
    except Exception as error:
        log.exception("The %s job failed.", job.__name__)
        text = f"The {job.__name__} job failed ({type(error).__name__}). It will run again."
        await court.operator.alert(f"job.{job.__name__}", text)
