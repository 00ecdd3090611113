"""A raid: many requests from many servers in a short time, half of them the same rumour.

Run from the repository's root: python -m benchmarks.load
"""

import argparse
import asyncio
import random
import resource
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import AsyncMock

import numpy as np

from benchmarks.rig import CLAIMS, read_rows, request, running, until
from bot.court.admission import Busy
from bot.court.service import Court
from bot.court.types import Answer, Notice, Request
from bot.ops import logs
from pipeline.models import Models
from pipeline.training.table import Table

TICK = 0.01


@dataclass
class Tally:
    """Times count from when a request was meant to arrive, so a stalled bot cannot hide them."""

    due: dict[str, float] = field(default_factory=dict)
    acknowledged: list[float] = field(default_factory=list)
    answered: dict[str, float] = field(default_factory=dict)
    lags: list[float] = field(default_factory=list)
    busy: int = 0
    repeated: int = 0
    failed: int = 0
    withheld: int = 0
    without_search: int = 0

    async def deliver(self, notice: Notice) -> None:
        if isinstance(answer := notice.body, Answer):
            key = answer.request.key
            self.repeated += key in self.answered
            self.failed += not (answer.cards or answer.verdict)
            self.withheld += answer.withheld
            self.without_search += any(card.judgement.failed for card in answer.cards)
            self.answered.setdefault(key, time.monotonic() - self.due[key])

    async def send(self, court: Court, asked: Request, due: float) -> None:
        self.due[asked.key] = due
        await asyncio.sleep(due - time.monotonic())
        try:
            await court.submit(asked)
        except Busy:
            self.busy += 1
        self.acknowledged.append(time.monotonic() - due)

    async def time_the_loop(self) -> None:
        while True:
            asleep = time.monotonic()
            await asyncio.sleep(TICK)
            self.lags.append(time.monotonic() - asleep - TICK)


async def raid(args: argparse.Namespace, folder: Path) -> Table:
    rng, tally, models = random.Random(0), Tally(), Models()
    batch = read_rows(args.claims, args.requests // 2 + 2)
    warm_up, rumour, *others = (row.claim.text for row in batch)
    texts = others + [rumour] * (args.requests - len(others))
    async with running(folder, models, batch, lambda _: tally) as rig:
        await rig.court.workers.warm()
        await rig.court.check(warm_up)
        # One search for a claim is several queries, so the server's log would overcount.
        searching = rig.court.gatherer.reports = AsyncMock(wraps=rig.court.gatherer.reports)
        timing, start = asyncio.create_task(tally.time_the_loop()), time.monotonic()
        async with asyncio.TaskGroup() as group:
            for key, text in enumerate(texts):
                asked = request(key, text, rng.randrange(args.servers))
                group.create_task(tally.send(rig.court, asked, start + rng.random() * args.seconds))
        await until(lambda: len(tally.answered) + tally.busy == len(texts), args.patience)
        timing.cancel()
    return report(args, tally, len(set(texts)), searching.call_count)


def report(args: argparse.Namespace, tally: Tally, distinct: int, searches: int) -> Table:
    def target(name: str, value: float, unit: str, limit: float) -> list[str]:
        met = "met" if value <= limit else "MISSED"
        return [name, f"{value:,.0f}{unit}", f"≤ {limit:,.0f}{unit}: {met}"]

    waits = np.percentile(list(tally.answered.values()) or [np.nan], [50, 95, 100])
    lost = args.requests - len(tally.answered) - tally.busy
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return Table(
        f"{args.requests} requests in {args.seconds:g} s from {args.servers} servers",
        ["Measure", "Result", "Target"],
        [
            target("Slowest acknowledgement", 1000 * max(tally.acknowledged), " ms", 3000),
            target("Event-loop lag, p99", 1000 * np.percentile(tally.lags, 99), " ms", 100),
            target("Neither answered nor told that the bot is busy", lost + tally.failed, "", 0),
            target("Answered twice", tally.repeated, "", 0),
            ["Answered / told busy", f"{len(tally.answered)} / {tally.busy}", ""],
            ["Declined as a private accusation (a miss)", str(tally.withheld), ""],
            ["Answers that name a failed search", str(tally.without_search), ""],
            [
                "Wait for the answer: median, p95, longest",
                ", ".join(f"{w:.1f} s" for w in waits),
                "",
            ],
            ["Searches / distinct texts", f"{searches} / {distinct}", ""],
            ["Peak memory", f"{peak:.2f} GB", ""],
        ],
        "A request is acknowledged once it is stored. The platform's own network time is not here.",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=500)
    parser.add_argument("--servers", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--patience", type=float, default=900, help="seconds to wait for answers")
    parser.add_argument("--claims", type=Path, default=CLAIMS, help="a batch file with reports")
    args = parser.parse_args()
    logs.configure("warning")
    with TemporaryDirectory() as folder:
        print(table := asyncio.run(raid(args, Path(folder))))
    return int("MISSED" in str(table))


if __name__ == "__main__":
    sys.exit(main())
