"""What the load and fault runs share: the real service, with its sources played on loopback."""

import asyncio
import datetime as dt
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from aiohttp import web

from bot import app
from bot.court.factory import open_court
from bot.court.service import Court
from bot.court.types import Adapter, Person, Request, Viewer, utc_now
from bot.files.claims import BatchRow, read_batch
from bot.settings import Secrets, Settings
from pipeline.models import Models
from pipeline.sources.search import query_words
from tests.fakeweb import FakeWeb

PLATFORM = "rig"
CLAIMS = Path("../shared/data/multifc/snopes-dev.jsonl")


def read_rows(path: Path, count: int) -> list[BatchRow]:
    batch = list(islice((row for row in read_batch(path) if isinstance(row, BatchRow)), count))
    if len(batch) < count:
        raise SystemExit(f"{path} has {len(batch)} claims, and this run needs {count}.")
    return batch


def request(key: object, text: str, server: object = 0) -> Request:
    """Each comes from a different member, as in a raid."""
    return Request(str(key), Viewer(Person(PLATFORM, f"member-{key}"), f"server-{server}"), text)


class ShiftedClock:
    """Real time, moved on by `ahead`, so that a day's steps come due in seconds."""

    def __init__(self, ahead: dt.timedelta = dt.timedelta()) -> None:
        self.ahead = ahead

    def __call__(self) -> dt.datetime:
        return utc_now() + self.ahead


@dataclass(frozen=True)
class Rig:
    court: Court
    web: FakeWeb
    clock: ShiftedClock


@asynccontextmanager
async def running(
    folder: Path,
    models: Models,
    batch: Sequence[BatchRow],
    adapter: Callable[[Court], Adapter],
    *,
    ahead: dt.timedelta = dt.timedelta(),
    stop: asyncio.Event | None = None,
    **sources: Any,
) -> AsyncIterator[Rig]:
    """The bot as `claimcourt run` serves it, with `adapter` in the place of Discord.

    A search for one of `batch` finds that row's reports.
    """
    os.environ.pop("CLAIMCOURT_NO_WEB", None)
    os.environ["CLAIMCOURT_DATA_DIR"] = str(folder)
    clock, stop = ShiftedClock(ahead), stop or asyncio.Event()
    # The shipped directory has real feeds' addresses, and nothing here may leave the machine.
    with patch("bot.evidence.official.shipped_accounts", tuple):
        async with FakeWeb() as outside:
            outside.handlers["/search"] = _search(batch)
            changes = {"search": ("searxng",), "politifact_url": "", "wikidata_url": ""} | sources
            settings = Settings(sources=outside.settings(**changes))
            async with open_court(settings, models, clock, secrets=Secrets()) as court:
                court.attach(PLATFORM, adapter(court))
                idle = {PLATFORM: asyncio.Future}
                serving = asyncio.create_task(app.serve(court, idle, stop))
                try:
                    yield Rig(court, outside, clock)
                finally:
                    stop.set()
                    await serving


async def until(condition: Callable[[], object], seconds: float = 120) -> bool:
    """Whether the condition came to hold in time."""
    for _ in range(int(seconds * 20)):
        if condition():
            return True
        await asyncio.sleep(0.05)
    return False


def _search(batch: Sequence[BatchRow]) -> Callable[[web.Request], Any]:
    """The bot may tidy a claim before it searches, so the nearest wording wins."""
    wordings = [(set(query_words(row.claim.text)), row) for row in batch]

    async def search(asked: web.Request) -> web.Response:
        words = set(asked.query["q"].split())
        _, row = max(wordings, key=lambda each: len(each[0] & words) / len(each[0] | words))
        results = [{"url": r.url or "", "title": r.title, "content": r.text} for r in row.reports]
        return web.json_response({"results": results})

    return search
