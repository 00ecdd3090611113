"""An outside service: its address, its rate limit and one kind of failure."""

import asyncio
import time
from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError

from pipeline.sources.fetcher import Fetcher, FetchError, Response

Reply = TypeVar("Reply", bound=BaseModel)
_PAUSE = 60
_LONGEST_PAUSE = 3600
_RESERVE = 0.6
"""The share of a burst that is kept for requests that must go."""


class SourceError(Exception):
    """A source did not answer. The message says why, and never holds a key or a claim."""


class Refusal(SourceError):
    def __init__(self, status: int) -> None:
        super().__init__(f"it answered HTTP {status}")
        self.status = status


class Pace:
    """One request every `interval` seconds, after a first `burst` of them."""

    def __init__(self, interval: float, burst: int = 1) -> None:
        self._interval = interval
        self._credit = interval * (burst - 1)
        self._reserve = int(_RESERVE * burst)
        self._next = 0.0

    async def turn(self, patience: float) -> None:
        """Wait for a turn, or fail at once where it is more than `patience` seconds away."""
        now = time.monotonic()
        wait = self._next - self._credit - now
        if wait > patience:
            raise SourceError(f"its rate limit is used up for {wait:.0f} seconds")
        self._next = max(self._next, now) + self._interval
        await asyncio.sleep(max(wait, 0))

    def spare_turn(self, reserve: int | None = None) -> None:
        """Take a turn that is free now and leaves `reserve` more that are, or else fail."""
        now = time.monotonic()
        kept = self._interval * (self._reserve if reserve is None else reserve)
        if max(self._next - now, 0) + kept > self._credit:
            raise SourceError("its rate limit has no turn to spare")
        self._next = max(self._next, now) + self._interval

    def pause(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds + self._credit)

    def heed(self, response: Response) -> None:
        """Pause where the service asks for it."""
        asked = response.headers.get("Retry-After", "")[:9]
        if response.status == 429 or (response.status == 503 and asked):
            self.pause(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else _PAUSE)


class Service:
    """`patience` is how long a request may wait for its turn; by default, most of the timeout."""

    def __init__(
        self, name: str, base: str, fetcher: Fetcher, pace: Pace, patience: float | None = None
    ) -> None:
        self.name = name
        self.base = base
        self._fetcher = fetcher
        self._pace = pace
        self._patience = 0.7 * fetcher.timeout if patience is None else patience

    async def get(
        self, url: str, headers: Mapping[str, str] | None = None, *, spare: bool = False
    ) -> Response:
        """A 200, or a 304 to a conditional request. A `spare` request never waits for a turn."""
        if spare:
            self._pace.spare_turn()
        else:
            await self._pace.turn(self._patience)
        try:
            response = await self._fetcher.get(url, headers=headers, own=self.base)
        except FetchError as error:
            raise SourceError(str(error)) from None
        self._pace.heed(response)
        if response.status not in (200, 304):
            raise Refusal(response.status)
        return response

    async def ask(
        self,
        path: str,
        query: Mapping[str, str | int],
        shape: type[Reply],
        headers: Mapping[str, str] | None = None,
        *,
        spare: bool = False,
    ) -> Reply:
        url = f"{self.base}{path}?{urlencode(query, errors='ignore')}"
        response = await self.get(url, headers, spare=spare)
        try:
            return await asyncio.to_thread(shape.model_validate_json, response.body)
        except ValidationError:
            raise SourceError("its answer was not in the documented form") from None
