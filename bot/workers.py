"""Where the models run: never on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol, TypeVar

from pipeline.models import Models

Result = TypeVar("Result")


class WorkerError(Exception):
    """The workers cannot run. The message tells the operator why."""


class Workers(Protocol):
    async def run(self, function: Callable[..., Result], /, *args: object) -> Result:
        """Call `function(*args, models)`. It, its arguments and its result must be picklable."""

    async def warm(self) -> None:
        """Download and load the models now, so that the first claim does not wait."""

    async def close(self) -> None: ...


class LocalWorkers:
    """One thread, because PyTorch already spreads each batch over every core."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self._thread = ThreadPoolExecutor(1, "models")

    async def run(self, function: Callable[..., Result], /, *args: object) -> Result:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, partial(function, *args, self.models))

    async def warm(self) -> None:
        await self.run(Models.warm)

    async def close(self) -> None:
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)
