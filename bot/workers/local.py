"""The default backend: the models in this process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bot.workers import Result
from bot.workers.deadline import within
from pipeline.models import Models

CALL_SECONDS = 600.0


class LocalWorkers:
    """One thread, because each model call already uses every core.

    Calls have a time limit once `warm` has run. Until then, any may have to download a model.
    """

    def __init__(self, models: Models) -> None:
        self.models = models
        self._thread = ThreadPoolExecutor(1, "models")
        self._warm = False

    async def run(self, function: Callable[..., Result], /, *args: object) -> Result:
        call = partial(function, *args, self.models)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            self._thread, lambda: within(CALL_SECONDS, call) if self._warm else call()
        )

    async def warm(self, *, load: bool = True) -> None:
        await self.run(Models.warm if load else Models.prepare)
        self._warm = True

    async def close(self) -> None:
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)
