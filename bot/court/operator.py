"""What the operator sees and controls: status, the pause switch and alerts."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.court.outbox import Outbox
from bot.court.pause import Pause
from bot.court.types import Clock, Freshness, Status
from bot.evidence.known import KnownClaims
from storage.cases import Cases
from storage.cursors import Cursors
from storage.database import Database, StorageError
from storage.outbox import StoredNotices
from storage.requests import Requests


class Operator:
    def __init__(
        self, db: Database, known: KnownClaims, outbox: Outbox, capacity: int, clock: Clock
    ) -> None:
        self._db = db
        self._known = known
        self._outbox = outbox
        self._capacity = capacity
        self._clock = clock
        self.reporters: list[Callable[[], Awaitable[str]]] = []
        """Each adds a line to the status."""

    async def status(self) -> Status:
        sources = await Cursors(self._db).freshness()
        return Status(
            await Requests(self._db).waiting(),
            self._capacity,
            await Cases(self._db).open_count(),
            await StoredNotices(self._db).count(),
            await self._known.count(),
            await self.is_paused(),
            tuple(Freshness(each.source, each.succeeded, each.error) for each in sources),
            tuple([await report() for report in self.reporters]),
            self._db.trouble,
        )

    async def is_paused(self) -> bool:
        return await Pause(self._db).get()

    async def pause(self, paused: bool) -> None:
        """While paused, requests are refused, and accepted work and notices wait."""
        await Pause(self._db).set(paused)

    async def alert(self, key: str, text: str) -> None:
        await self._outbox.alert(key, text)

    async def watch_storage(self) -> None:
        """While the database is in trouble, try a write: an idle bot must notice the cure too."""
        if self._db.trouble:
            with suppress(StorageError):
                await Cursors(self._db).set("court.probed", self._clock().isoformat())
        if self._db.trouble:
            await self.alert("storage", self._db.trouble)
