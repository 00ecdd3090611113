"""The daily spending cap. No call starts unless its dearest outcome fits under it."""

import datetime as dt
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from enum import StrEnum

from bot.court.types import Clock
from bot.x.trouble import Wait
from storage.xspending import XSpending

_ROUNDING = 1e-9


class Purpose(StrEnum):
    READING = "reading"
    SENDING = "sending"
    ACCOUNTS = "accounts"
    PURGING = "purging"


class OverBudget(Wait):
    """The day's cap leaves no room for this call."""


class Budget:
    def __init__(self, spending: XSpending, cap: float, clock: Clock) -> None:
        self.cap = cap
        self._spending = spending
        self._clock = clock
        self._in_flight: defaultdict[str, float] = defaultdict(float)

    @property
    def _today(self) -> dt.date:
        return self._clock().date()

    async def spent(self) -> dict[str, float]:
        return await self._spending.on(self._today)

    @asynccontextmanager
    async def reserve(self, purpose: Purpose, dollars: float) -> AsyncIterator[None]:
        """Hold `dollars` while a call runs, so that calls made together cannot overspend."""
        self._in_flight[purpose] += dollars
        try:
            held = dict(self._in_flight)
            spent = await self.spent()
            if sum(spent.values()) + sum(held.values()) > self.cap + _ROUNDING:
                raise OverBudget(
                    f"Today's spending cap for X (x.daily_cap, ${self.cap:.2f}) is reached."
                    " Work resumes at midnight UTC."
                )
            # A talkative official account must not leave nothing for replies.
            share = spent.get(purpose, 0) + held[purpose]
            if purpose is Purpose.ACCOUNTS and share > self.cap / 2 + _ROUNDING:
                raise Wait("Official accounts on X have used their half of x.daily_cap for today.")
            yield
        finally:
            self._in_flight[purpose] -= dollars

    async def pay(self, purpose: Purpose, dollars: float) -> None:
        await self._spending.add(self._today, purpose, dollars)

    async def pay_for_reads(self, purpose: Purpose, prices: Mapping[str, float]) -> None:
        await self._spending.add_reads(self._today, purpose, prices)
