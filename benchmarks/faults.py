"""kill -9, a full disk, a locked database, a hung source, a crashing model, SIGTERM, two bots.

Run from the repository's root, on Linux: python -m benchmarks.faults
"""

import argparse
import asyncio
import datetime as dt
import os
import resource
import signal
import sqlite3
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
)
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch

from benchmarks.kills import NEW_CLAIMS, kill_rounds
from benchmarks.rig import CLAIMS, Rig, read_rows, request, running, until
from bot import wording
from bot.cli.run import stop_on_signal
from bot.court.admission import Busy
from bot.court.types import Alert, Answer, Notice
from bot.files.claims import BatchRow
from bot.ops import logs
from bot.ops.instance import only_instance
from pipeline.models import Models
from pipeline.training.table import Table

Result = tuple[str, bool]
"""What people were told, and whether the bot recovered with nothing lost."""


@dataclass
class Trial:
    """One bot on a new database, and what it has said."""

    folder: Path
    models: Models
    batch: Sequence[BatchRow]
    answers: dict[str, Answer] = field(default_factory=dict)
    alerts: list[str] = field(default_factory=list)

    async def deliver(self, notice: Notice) -> None:
        if isinstance(notice.body, Answer):
            self.answers[notice.body.request.key] = notice.body
        elif isinstance(notice.body, Alert):
            self.alerts.append(notice.body.text.replace(str(self.folder), "…"))

    @asynccontextmanager
    async def bot(self, **options: Any) -> AsyncIterator[Rig]:
        async with running(self.folder, self.models, self.batch, lambda _: self, **options) as rig:
            yield rig

    async def ask(self, rig: Rig, number: int) -> None:
        await rig.court.submit(request(number, self.batch[number].claim.text))

    async def answer(self, number: int) -> Answer:
        if not await until(lambda: str(number) in self.answers):
            raise TimeoutError(f"request {number} was never answered")
        return self.answers[str(number)]


async def full_disk(trial: Trial) -> Result:
    """A file-size limit of nothing fails every write as a full disk does, and needs no root."""

    @contextmanager
    def no_space(_: Path) -> Iterator[None]:
        soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, hard))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))

    return await _without_storage(trial, no_space)


async def locked_database(trial: Trial) -> Result:
    @contextmanager
    def lock(path: Path) -> Iterator[None]:
        with closing(sqlite3.connect(path, check_same_thread=False)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    return await _without_storage(trial, lock)


async def _without_storage(
    trial: Trial, fault: Callable[[Path], AbstractContextManager[None]]
) -> Result:
    """One request is in hand when the fault begins, one comes during it, and one after."""
    refusal = ""
    async with trial.bot() as rig:
        await trial.ask(rig, 0)
        with ExitStack() as during:
            await asyncio.to_thread(during.enter_context, fault(rig.court.db.path))
            try:
                await trial.ask(rig, 1)
            except Busy as busy:
                refusal = str(busy)
            await until(lambda: trial.alerts)
        in_hand = await trial.answer(0)
        await trial.ask(rig, 2)
        recovered = in_hand.cards and (await trial.answer(2)).cards
        sound = not await rig.court.db.problems() and not rig.court.db.trouble
    told = f"Asker: “{refusal}” Operator: “{' '.join(trial.alerts[:1])}”"
    return told, bool(refusal and trial.alerts and recovered and sound)


async def hung_source(trial: Trial) -> Result:
    async with trial.bot(timeout="2s") as rig:
        working = rig.web.handlers["/search"]
        rig.web.hang("/search")
        await trial.ask(rig, 0)
        during = (await trial.answer(0)).cards[0].judgement
        rig.web.handlers["/search"] = working
        await trial.ask(rig, 1)
        after = (await trial.answer(1)).cards[0].judgement
    told = f"Asker: “{wording.label(during)}. {wording.failures(during)}”"
    return told, bool(during.failed and not during.rating and not after.failed)


async def crashing_model(trial: Trial) -> Result:
    """Out of memory once, which the asker never sees, and then for good."""
    async with trial.bot() as rig:
        with patch.object(trial.models, "embed", side_effect=MemoryError) as embed:
            await trial.ask(rig, 0)
            await until(lambda: embed.called)
        retried = await trial.answer(0)
        with patch.object(trial.models, "embed", side_effect=MemoryError):
            await trial.ask(rig, 1)
            await rig.court.drain()
            rig.clock.ahead += dt.timedelta(minutes=1)
            failed = await trial.answer(1)
            await until(lambda: trial.alerts)
        await trial.ask(rig, 2)
        recovered = retried.cards and (await trial.answer(2)).cards
    told = f"Asker: “{failed.note}” Operator: “{' '.join(trial.alerts[:1])}”"
    return told, bool(recovered and failed.note and trial.alerts)


async def sigterm(trial: Trial) -> Result:
    stop = stop_on_signal()
    async with trial.bot(stop=stop) as rig:
        for number in range(5):
            await trial.ask(rig, number)
        waiting = 5 - len(trial.answers)
        os.kill(os.getpid(), signal.SIGTERM)
        await stop.wait()
    told = f"{waiting} requests were waiting, and {5 - len(trial.answers)} when it had stopped"
    return told, waiting > 0 and len(trial.answers) == 5


async def second_instance(trial: Trial) -> Result:
    pipe = asyncio.subprocess.PIPE
    with only_instance(trial.folder):
        async with trial.bot() as rig:
            command = (sys.executable, "-m", "bot", "run", "--no-web")
            second = await asyncio.create_subprocess_exec(*command, stdin=pipe, stderr=pipe)
            _, said = await second.communicate(b"")
            await trial.ask(rig, 0)
            undisturbed = (await trial.answer(0)).cards
    told = f"Operator: “{said.decode().strip().replace(str(trial.folder), '…')}”"
    return told, second.returncode == 1 and bool(undisturbed)


FAULTS = {
    "Full disk": full_disk,
    "Locked database": locked_database,
    "Hung source": hung_source,
    "Crashing model": crashing_model,
    "SIGTERM": sigterm,
    "Second instance": second_instance,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="rounds of kill -9")
    parser.add_argument("--claims", type=Path, default=CLAIMS, help="a batch file with reports")
    args = parser.parse_args()
    logs.configure("error")
    for name in [name for name in os.environ if name.startswith("CLAIMCOURT_")]:
        del os.environ[name]
    # A pool of threads does not survive a fork.
    torch.set_num_threads(1)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    models, batch = Models(), read_rows(args.claims, NEW_CLAIMS * args.rounds + 5 * len(FAULTS))
    models.warm()
    tables, rows = [], []
    with TemporaryDirectory() as root:
        for number, (name, fault) in enumerate(FAULTS.items()):
            trial = Trial(Path(root, str(number)), models, batch[5 * number :][:5])
            told, recovered = asyncio.run(fault(trial))
            rows.append([name, told, "met" if recovered else "MISSED"])
        tables.append(Table("Faults", ["Fault", "What was said", "Clear, and recovered"], rows))
        print(tables[-1], flush=True)
        tables.append(
            kill_rounds(args.rounds, Path(root, "kills"), models, batch[5 * len(FAULTS) :])
        )
        print(tables[-1])
    return int(any("MISSED" in str(table) for table in tables))


if __name__ == "__main__":
    sys.exit(main())
