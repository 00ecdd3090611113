"""The Ray backend: the same functions, run by actors that each hold the models."""

import asyncio
import logging
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self
from unittest.mock import patch

from bot.settings.court import WorkerSettings
from bot.workers import Result, TimedOut, WorkerError
from pipeline.models import Models

log = logging.getLogger("bot.cluster")

CALL_SECONDS = 600
START_SECONDS = 1800
"""Long enough for a new actor to download and convert the models."""
_ATTEMPTS = 3
_OBJECT_STORE_BYTES = 100 * 2**20


class Actor:
    def __init__(self) -> None:
        self._models = Models()

    def run(self, function: Callable[..., Result], args: tuple[object, ...]) -> Result:
        return function(*args, self._models)


class RayWorkers:
    """Each call goes to an idle actor. One that dies is restarted, and its call is made again."""

    def __init__(self, ray: Any, actors: list[Any], thread: ThreadPoolExecutor) -> None:
        self._ray = ray
        self._actors = actors
        self._thread = thread
        # Last in, first out: the actor that has just compared a claim remembers that work.
        self._idle: asyncio.LifoQueue[Any] = asyncio.LifoQueue()
        for actor in actors:
            self._idle.put_nowait(actor)

    @classmethod
    async def start(cls, settings: WorkerSettings) -> Self:
        # A local cluster's processes die with the thread that started them, so it is kept.
        thread = ThreadPoolExecutor(1, "ray")
        ray, actors = await asyncio.get_running_loop().run_in_executor(thread, _start, settings)
        return cls(ray, actors, thread)

    async def run(self, function: Callable[..., Result], /, *args: object) -> Result:
        for _ in range(_ATTEMPTS):
            actor = await self._idle.get()
            try:
                return await self._call(actor, function, args, CALL_SECONDS)
            except TimeoutError as error:
                raise TimedOut(
                    f"A model call took over {CALL_SECONDS:g} s, and was stopped."
                ) from error
            except self._ray.exceptions.RayActorError as error:
                log.warning("A Ray actor was lost (%s); trying again.", type(error).__name__)
            finally:
                self._idle.put_nowait(actor)
        raise WorkerError(f"Ray actors were lost {_ATTEMPTS} times in a row. See Ray's logs.")

    async def warm(self, *, load: bool = True) -> None:
        step = Models.warm if load else Models.prepare
        try:
            await asyncio.gather(
                *(self._call(actor, step, (), START_SECONDS) for actor in self._actors)
            )
        except (self._ray.exceptions.RayActorError, TimeoutError) as error:
            raise WorkerError(
                "The Ray actors did not start. Each needs a free CPU, Claimcourt installed, and "
                "the models, which `claimcourt check` on its machine fetches."
            ) from error

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._ray.shutdown)
        self._thread.shutdown()

    async def _call(
        self, actor: Any, function: Callable[..., Result], args: tuple[object, ...], seconds: float
    ) -> Result:
        try:
            async with asyncio.timeout(seconds):
                result: Result = await actor.run.remote(function, args)
        except self._ray.exceptions.RayTaskError as error:
            # Ray's wrapper puts a traceback in the message, and a refusal's is for the user.
            raise error.cause from error
        except TimeoutError:
            await asyncio.to_thread(self._ray.kill, actor, no_restart=False)
            raise
        return result


def _start(settings: WorkerSettings) -> tuple[Any, list[Any]]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if not settings.address:
        # Despite its name, this keeps Ray on loopback on every system. It is read at import.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    try:
        import ray
    except ImportError as error:
        raise WorkerError('workers.backend = "ray" needs the extra: claimcourt[ray].') from error
    quiet = {"logging_level": logging.WARNING, "log_to_driver": False}
    try:
        if settings.address:
            ray.init(settings.address, **quiet)
        else:
            # With the dashboard off, Ray still starts its API server, only to collect usage data;
            # and with reporting off, that still probes the clouds' metadata addresses.
            with patch("ray._private.services.start_api_server", return_value=("", None)):
                ray.init(
                    "local",
                    num_cpus=settings.actors,
                    include_dashboard=False,
                    object_store_memory=_OBJECT_STORE_BYTES,
                    **quiet,
                )
    except (ConnectionError, ValueError) as error:
        raise WorkerError(f"Could not reach Ray. Check workers.address. {error}") from error
    gpus = ray.cluster_resources().get("GPU", 0)
    share = 1 / math.ceil(settings.actors / gpus) if gpus else 0
    # A retry by Ray itself waits for the restart; `run`'s would fail at once during it.
    kind = ray.remote(num_cpus=1, num_gpus=share, max_restarts=-1, max_task_retries=1)(Actor)
    return ray, [kind.remote() for _ in range(settings.actors)]
