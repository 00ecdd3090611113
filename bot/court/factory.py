"""Builds a whole court, for the bot, the command line and the tests alike."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import aiohttp

from bot.court.service import Court
from bot.court.types import Clock, utc_now
from bot.evidence.known import KnownClaims
from bot.settings import Secrets, Settings
from bot.workers import Workers
from bot.workers.local import LocalWorkers
from pipeline.exfake.meanings import meanings
from pipeline.models import Models
from storage.database import Database


@asynccontextmanager
async def open_court(
    settings: Settings,
    models: Models | None = None,
    clock: Clock = utc_now,
    *,
    secrets: Secrets | None = None,
) -> AsyncIterator[Court]:
    """Nothing runs until a request is submitted or `sweep` is called."""
    async with AsyncExitStack() as stack:
        db = await Database.open(settings.storage.database)
        stack.push_async_callback(db.close)
        workers = await _workers(settings, models)
        stack.push_async_callback(workers.close)
        known = KnownClaims(db, partial(workers.run, meanings))
        await known.open()
        session = await stack.enter_async_context(aiohttp.ClientSession())
        secrets = secrets or Secrets.from_environment()
        court = Court(settings, secrets, db, known, workers, session, clock)
        stack.push_async_callback(court.gatherer.close)
        stack.push_async_callback(court.stop)
        await court.upgrade()
        yield court
        await court.stop(settings.ops.drain)


async def _workers(settings: Settings, models: Models | None) -> Workers:
    if settings.workers.backend == "local":
        return LocalWorkers(models or Models())
    from bot.workers.ray import RayWorkers

    return await RayWorkers.start(settings.workers)
