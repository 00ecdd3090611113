"""The first start: the running bot fills its index from a feed on loopback, and answers meanwhile.

    python -m benchmarks.feed

Every record is trusted and different, which is the most work that a feed of that size can be.
Statements are splices of two real ones. The same claims are first put to a bot with no feed.
"""

import argparse
import asyncio
import datetime as dt
import json
import random
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks.load import Tally
from benchmarks.memory import megabytes
from benchmarks.rig import CLAIMS, Rig, read_rows, request, running, until
from bot.evidence.polls import Polls
from bot.files.claims import BatchRow
from bot.ops import logs
from pipeline.models import Models
from pipeline.sources.datacommons import NAME
from pipeline.sources.publishers import PUBLISHERS
from pipeline.training.table import Table
from storage.cursors import Cursors
from storage.feed import FeedPages
from tests.fakefeed import entry

RULINGS = Path("../shared/data/politifact/factchecks.jsonl")
LABELS = ("False", "FALSO", "Misleading", "Four Pinocchios", "Half True", "Missing context", "Vrai")
CHANGED = 100


def write_feed(path: Path, count: int, *, next_day: bool = False) -> None:
    """In no order of date. On the next day, the first few statements are reworded."""
    with RULINGS.open(encoding="utf-8") as lines:
        real = [json.loads(line)["statement"].split() for line in lines]
    rng, sites = random.Random(0), list(PUBLISHERS)
    with path.open("w", encoding="utf-8") as file:
        file.write('{"@type": "DataFeed", "dataFeedElement": [')
        for number in range(count):
            first, second = rng.sample(real, 2)
            words = first[: len(first) // 2] + second[len(second) // 2 :]
            element = entry(
                f"https://{rng.choice(sites)}/checks/{number}",
                " ".join(words + ["again"] * (next_day and number < CHANGED)),
                rng.choice(LABELS),
                dt.date(2016, 1, 1) + dt.timedelta(rng.randrange(3650)),
                why=" ".join(rng.choice(real)),
            )
            seen = [{"url": f"https://social.example/{rng.randbytes(50).hex()}"} for _ in range(6)]
            element["item"][0]["itemReviewed"]["appearance"] = seen
            file.write("," * bool(number) + json.dumps(element, indent=4))
        file.write("]}")


async def ask(rig: Rig, tally: Tally, batch: Sequence[BatchRow], pause: float) -> None:
    for key, row in enumerate(batch):
        await asyncio.sleep(pause)
        await tally.send(rig.court, request(key, row.claim.text), time.monotonic())
        await until(lambda key=key: str(key) in tally.answered)


async def measure(args: argparse.Namespace, folder: Path, fill: bool) -> dict[str, str]:
    logs.configure("info" if fill else "warning")
    tally, models, warm = Tally(), Models(), asyncio.Event()
    warm_up, *batch = read_rows(CLAIMS, args.claims + 1)
    served = [folder / "today.json"]

    async def feed(_: web.Request) -> web.FileResponse:
        await warm.wait()
        return web.FileResponse(served[0])

    app = web.Application()
    app.router.add_get("/", feed)
    await asyncio.to_thread(models.warm)
    async with TestServer(app, host="127.0.0.1") as server:
        sources = {"datacommons_url": str(server.make_url("/")) * fill, "timeout": "5m"}
        sources["trusted_publishers"] = tuple(PUBLISHERS)
        data = folder / f"data-{fill}"
        async with running(data, models, [warm_up, *batch], lambda _: tally, **sources) as rig:
            await rig.court.check(warm_up.claim.text)
            timing = asyncio.create_task(tally.time_the_loop())
            warm.set()
            asking = asyncio.create_task(ask(rig, tally, batch, args.pause if fill else 1))
            figures = await filled(rig) if fill else await asking or {}
            asking.cancel()
            timing.cancel()
            waits = np.percentile(list(tally.answered.values()) or [np.nan], [50, 95, 100])
            figures |= {
                "Claims answered": str(len(tally.answered)),
                "Wait: median, p95, longest": ", ".join(f"{wait:.1f} s" for wait in waits),
                "Event-loop lag, p99": f"{1000 * np.percentile(tally.lags, 99):.0f} ms",
                "Peak memory": f"{megabytes('VmHWM'):,} MB",
            }
            if fill:
                served[0] = folder / "tomorrow.json"
                figures |= await refreshed(rig, models)
            return figures


def spent(began: tuple[float, float]) -> str:
    return f"{time.monotonic() - began[0]:,.0f} s; CPU {time.process_time() - began[1]:,.0f} s"


async def filled(rig: Rig) -> dict[str, str]:
    db, began = rig.court.db, (time.monotonic(), time.process_time())
    figures: dict[str, str] = {}
    while not figures or await FeedPages(db).waiting():
        await asyncio.sleep(1)
        for source in await Cursors(db).freshness():
            if source.source == NAME and source.error:
                raise SystemExit(source.error)
            if source.source == NAME:
                figures.setdefault("Downloaded and sorted", spent(began))
    return figures | {
        "All indexed, claims included": spent(began),
        "Rulings": f"{await rig.court.known.count():,}",
        "Database": f"{db.path.stat().st_size // 2**20} MB",
    }


async def refreshed(rig: Rig, models: Models) -> dict[str, str]:
    court = rig.court
    await court.stop()
    polls = Polls(court.gatherer, court.known, on_rulings=print, on_alert=court.operator.alert)
    # The scheduled job has to finish its last batch first.
    await asyncio.sleep(5)
    began, embedded = (time.monotonic(), time.process_time()), models.computed
    await polls.commons.refresh()
    await polls.commons.index()
    return {f"Refresh, {CHANGED} changed": f"{spent(began)}; {models.computed - embedded} embedded"}


def measured(args: argparse.Namespace, folder: Path, fill: bool) -> dict[str, str]:
    return asyncio.run(measure(args, folder, fill))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=90_000)
    parser.add_argument("--claims", type=int, default=20)
    parser.add_argument("--pause", type=float, default=20, help="seconds between claims")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, results = Path(name), []
        write_feed(folder / "today.json", args.records)
        write_feed(folder / "tomorrow.json", args.records, next_day=True)
        # A fresh process for each, so that its peak memory is its own and nothing is cached.
        for fill in (False, True):
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                results.append(pool.submit(measured, args, folder, fill).result())
        size = (folder / "today.json").stat().st_size // 2**20
    rows = [[measure, results[0].get(measure, ""), value] for measure, value in results[1].items()]
    print(Table(f"{args.records:,} records, {size} MB", ["Measure", "No feed", "Filling"], rows))


if __name__ == "__main__":
    main()
