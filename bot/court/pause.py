"""The switch that silences the whole bot. It is stored, so that any process can flip it."""

from storage.cursors import Cursors
from storage.database import Database


class Pause:
    def __init__(self, db: Database) -> None:
        self._cursors = Cursors(db)

    async def get(self) -> bool:
        return bool(await self._cursors.get("court.paused"))

    async def set(self, paused: bool) -> None:
        await self._cursors.set("court.paused", "yes" if paused else "")
