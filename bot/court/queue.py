"""Runs work that is listed in the database, a few items at a time."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterable
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

from bot.court.types import Clock
from storage.database import StorageError

log = logging.getLogger("bot.court.pump")

Item = TypeVar("Item", bound=Hashable)
REST = dt.timedelta(minutes=5)


class WorkQueue(Generic[Item]):
    """The database is the queue, so a crash loses nothing and an idle one has no task.

    `due` is told which items to pass over, and lists the others in the order to start them.
    `work` must leave its item no longer due.
    """

    def __init__(
        self,
        due: Callable[[Collection[Item]], Awaitable[Iterable[Item]]],
        work: Callable[[Item], Awaitable[None]],
        width: int,
        clock: Clock,
    ) -> None:
        self._due = due
        self._work = work
        self._width = width
        self._clock = clock
        self._running: dict[Item, asyncio.Task[None]] = {}
        self._resting: dict[Item, dt.datetime] = {}
        self._filling: asyncio.Task[None] | None = None
        self._wanted = False
        self._halted = False

    @property
    def tasks(self) -> set[asyncio.Task[None]]:
        return {*self._running.values(), *filter(None, [self._filling])}

    def kick(self) -> None:
        """Start whatever is due."""
        self._wanted = True
        if not (self._filling or self._halted):
            self._filling = asyncio.create_task(self._fill())
            self._filling.add_done_callback(self._filled)

    async def halt(self) -> None:
        """Abandon what is running. It is still due, and starts again with the next process."""
        self._halted = True
        tasks = self.tasks
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _fill(self) -> None:
        self._wanted = False
        if len(self._running) >= self._width:
            return
        now = self._clock()
        self._resting = {item: until for item, until in self._resting.items() if until > now}
        # Taken first: an item that ends during the query may still be in the query's snapshot.
        taken = {*self._running, *self._resting}
        fresh = (item for item in await self._due(taken) if item not in taken)
        for item in islice(fresh, self._width - len(self._running)):
            self._running[item] = asyncio.ensure_future(self._work(item))
            self._running[item].add_done_callback(partial(self._ended, item))

    def _filled(self, task: asyncio.Task[None]) -> None:
        self._filling = None
        if _outcome(task) is None and self._wanted:
            self.kick()

    def _ended(self, item: Item, task: asyncio.Task[None]) -> None:
        del self._running[item]
        error = _outcome(task)
        # After a storage error everything would fail alike, so it waits for the next sweep.
        if not isinstance(error, StorageError):
            if error:
                self._resting[item] = self._clock() + REST
            self.kick()


def _outcome(task: asyncio.Task[None]) -> BaseException | None:
    error = None if task.cancelled() else task.exception()
    if isinstance(error, StorageError):
        log.debug("Work is held up: %s", error)
    elif error:
        log.error("Background work failed, and will be tried again.", exc_info=error)
    return error
