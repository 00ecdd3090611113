"""/health for a watchdog and /metrics for Prometheus, on loopback only."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily

from bot.court.service import Court
from bot.court.types import Status
from bot.ops.supervision import Supervisor
from pipeline.limits import Refused
from storage.database import StorageError

_TICK = 0.25
_COUNTS = {
    "waiting": "Requests accepted and not yet answered",
    "capacity": "The most requests that may wait",
    "open_claims": "Claims with a step still to come",
    "unsent": "Answers and updates not yet delivered",
    "rulings": "Fact-checks in the index",
    "paused": "1 while the operator has paused the bot",
}


@asynccontextmanager
async def health_endpoint(court: Court, supervisor: Supervisor, port: int) -> AsyncIterator[None]:
    """Neither page holds anything that a user wrote."""
    monitor = _Monitor(court, supervisor)
    app = web.Application()
    app.add_routes([web.get("/health", monitor.health), web.get("/metrics", monitor.metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    timing = asyncio.create_task(monitor.time_the_loop())
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            raise Refused(f"ops.health_port: port {port} is taken or reserved.") from None
        yield
    finally:
        timing.cancel()
        await runner.cleanup()


class _Monitor:
    def __init__(self, court: Court, supervisor: Supervisor) -> None:
        self._court = court
        self._supervisor = supervisor
        self._status: Status | None = None
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)
        self._lag = Histogram(
            "claimcourt_event_loop_lag_seconds",
            "How late the event loop wakes a sleeping task",
            buckets=(0.005, 0.025, 0.1, 0.5, 3),
            registry=self._registry,
        )

    async def health(self, _: web.Request) -> web.Response:
        """503 where the database or a platform is down. A pause or a failing source is not that."""
        troubles = await self._look()
        body = {"ok": not troubles, "troubles": troubles}
        return web.json_response(body, status=503 if troubles else 200)

    async def metrics(self, _: web.Request) -> web.Response:
        await self._look()
        return web.Response(text=generate_latest(self._registry).decode())

    async def time_the_loop(self) -> None:
        while True:
            asleep = time.monotonic()
            await asyncio.sleep(_TICK)
            self._lag.observe(max(time.monotonic() - asleep - _TICK, 0))

    def collect(self) -> Iterator[GaugeMetricFamily]:
        status = self._status
        up = GaugeMetricFamily("claimcourt_up", "1 while the part works", labels=["part"])
        up.add_metric(["database"], bool(status and not status.trouble))
        for name, trouble in self._supervisor.troubles.items():
            up.add_metric([name], not trouble)
        yield up
        if status is None:
            return
        for name, meaning in _COUNTS.items():
            yield GaugeMetricFamily(f"claimcourt_{name}", meaning, getattr(status, name))
        fresh = GaugeMetricFamily(
            "claimcourt_source_last_success_timestamp_seconds",
            "When the source last answered; 0 if never",
            labels=["source"],
        )
        for source in status.sources:
            time = source.last_success
            fresh.add_metric([source.name], time.timestamp() if time else 0)
        yield fresh

    async def _look(self) -> list[str]:
        try:
            self._status = await self._court.operator.status()
            storage = self._status.trouble
        except StorageError as error:
            self._status, storage = None, str(error)
        return list(filter(None, [storage, *self._supervisor.troubles.values()]))
