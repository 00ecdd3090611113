"""What the bot has spent on X, by UTC day and purpose."""

import datetime as dt
from collections.abc import Mapping

from storage.database import Database


class XSpending:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def on(self, day: dt.date) -> dict[str, float]:
        """Dollars for each purpose."""
        rows = await self._db.fetch(
            "SELECT purpose, dollars FROM x_spending WHERE day = ?", (day.isoformat(),)
        )
        return {row["purpose"]: row["dollars"] for row in rows}

    async def add(self, day: dt.date, purpose: str, dollars: float) -> None:
        await self._db.execute(
            "INSERT INTO x_spending VALUES (?, ?, ?) ON CONFLICT (day, purpose)"
            " DO UPDATE SET dollars = round(dollars + excluded.dollars, 6)",
            (day.isoformat(), purpose, dollars),
        )

    async def add_reads(self, day: dt.date, purpose: str, prices: Mapping[str, float]) -> None:
        """Pay for each item that has not been read yet that day."""
        if not prices:
            return
        async with self._db.transaction():
            await self._db.execute("DELETE FROM x_billed WHERE day < ?", (day.isoformat(),))
            dollars = 0.0
            for item, price in prices.items():
                if await self._db.change(
                    "INSERT OR IGNORE INTO x_billed VALUES (?, ?)",
                    (day.isoformat(), item),
                ):
                    dollars += price
            await self.add(day, purpose, dollars)
