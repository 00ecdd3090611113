"""Rundowns that people ask for in a chat: rationed, and always behind ordinary checks."""

import asyncio
import datetime as dt
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from bot.court.admission import Admission, Busy
from bot.court.items import Options, Rundown, Stage
from bot.court.queue import WorkQueue
from bot.court.rundowns import Rundowns
from bot.court.types import Clock, Request
from pipeline.limits import Refused
from pipeline.sources.page import Page
from storage.database import Database
from storage.limits import Limit, UsedLimits

AT_ONCE = 2
PER_DAY = 10
"""For one person in one server."""
SEARCHES = 20
LASTS = dt.timedelta(minutes=12)
"""Discord takes a command's answer for 15."""
_COMPARING = dt.timedelta(minutes=9)
_GIVE_WAY = 5.0
"""Seconds that each step waits for other checks to end, so that a rush cannot stop it for good."""

Told = Callable[[Stage, int, int], Awaitable[None]]


class RundownQueue:
    """Nothing of the text is stored, so a restart loses a rundown that is under way."""

    def __init__(
        self,
        db: Database,
        rundowns: Rundowns,
        admission: Admission,
        requests: WorkQueue[int],
        clock: Clock,
    ) -> None:
        self._limits = UsedLimits(db)
        self._rundowns = rundowns
        self._admission = admission
        self._requests = requests
        self._clock = clock
        self._busy: list[set[str]] = []

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[None]:
        """Held from before the file is fetched. It counts as one check. Raises `Refused`."""
        asker, now = request.asker, self._clock()
        await self._admission.admit(request)
        if await self._limits.count(Limit.RUNDOWNS, asker, now) >= PER_DAY:
            raise Refused(f"You have had {PER_DAY} whole texts checked here within a day.")
        own = {asker.person.key, asker.place}
        if len(self._busy) >= AT_ONCE or any(own & other for other in self._busy):
            raise Busy("I am going through another text. Please ask again in a few minutes.")
        self._busy.append(own)
        try:
            for limit in (Limit.RUNDOWNS, Limit.COOLDOWN):
                await self._limits.use(limit, asker, now)
            await self._limits.use_quota(asker.place, now)
            yield
        finally:
            self._busy.remove(own)

    async def run(
        self, request: Request, source: Page | str, options: Options, told: Told
    ) -> Rundown:
        """Within a `turn`. Each claim that is searched for counts as one more check."""
        asker, start, notes = request.asker, self._clock(), list[str]()

        async def progress(stage: Stage, done: int, total: int) -> bool:
            await told(stage, done, total)
            await self._give_way()
            # A pause ends it.
            await self._admission.permit(request)
            spent = self._clock() - start
            if stage == "claims":
                return spent < LASTS and await self._admission.quota_left(asker) > 0
            if spent >= _COMPARING:
                notes.append(f"Time ran out: only the first {done:,} sentences were read.")
            return spent < _COMPARING

        script = await self._rundowns.read(source)
        searches = int(min(SEARCHES, await self._admission.quota_left(asker)))
        options, items = replace(options, searches=max(searches, 0)), []
        async for item in self._rundowns.items(script, options, progress):
            items.append(item)
            if item.searched:
                await self._limits.use_quota(asker.place, self._clock())
        return Rundown(items, len(script.said), [*notes, *script.notes])

    async def _give_way(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_GIVE_WAY):
                while checks := self._requests.tasks:
                    await asyncio.wait(checks)
