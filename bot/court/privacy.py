"""A person's rights over their data, and the forgetting that happens by itself."""

from collections.abc import Iterable
from typing import Any, Protocol

from bot.court.outbox import Outbox
from bot.court.requests import PARSED_LASTS
from bot.court.types import Clock, Person
from bot.settings import Settings
from storage.cases import Cases
from storage.database import Database
from storage.personal import PersonalData


class Holder(Protocol):
    """A platform that keeps tables of its own."""

    async def export(self, person: Person) -> dict[str, Any]: ...

    async def erase(self, person: Person) -> None: ...


class Privacy:
    def __init__(self, db: Database, settings: Settings, outbox: Outbox, clock: Clock) -> None:
        self._db = db
        self._data = PersonalData(db)
        self._cases = Cases(db)
        self._settings = settings
        self._outbox = outbox
        self._clock = clock
        self.holders: list[Holder] = []

    async def export(self, person: Person) -> dict[str, Any]:
        """Everything held about the person, ready for JSON."""
        held = {"platform": person.platform, "id": person.id, **await self._data.export(person)}
        for holder in self.holders:
            held |= await holder.export(person)
        return held

    async def erase(self, person: Person) -> None:
        everyone = self._settings.legitimacy.members == "everyone"
        async with self._db.transaction():
            await self._data.erase(person, keep_refusal=everyone, now=self._clock())
            for holder in self.holders:
                await holder.erase(person)
            self._db.after_commit(self._outbox.kick)

    async def purge(self, platform: str, ids: Iterable[str]) -> None:
        """These posts were deleted on their platform, so every copy of them goes."""
        ids = list(ids)
        async with self._db.transaction():
            await self._data.purge(platform, ids)
            for case in await self._cases.strike(platform, ids):
                await self._outbox.refresh(case)

    async def expire(self) -> None:
        now = self._clock()
        await self._data.expire(now - self._settings.storage.retention, now - PARSED_LASTS)
        await self._data.finish_erasures(now)
        await self._db.empty_log()
