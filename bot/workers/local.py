"""The default backend: the models in this process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot.workers import Result
from pipeline.models import Models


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
