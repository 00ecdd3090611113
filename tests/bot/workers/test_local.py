import asyncio
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from bot.workers import TimedOut, WorkerError, local
from bot.workers.local import LocalWorkers
from pipeline.types import Rating

STUCK = """
import asyncio, re
from unittest.mock import Mock
from bot.workers import deadline, local

def stuck(models):
    re.fullmatch("(a+)+", "a" * 99 + "b")

async def main():
    local.CALL_SECONDS = deadline.GRACE_SECONDS = 0.5
    workers = local.LocalWorkers(Mock())
    await workers.warm()
    await workers.run(stuck)

asyncio.run(main())
"""


class SlowToLoad:
    def prepare(self):
        time.sleep(0.3)

    def __getattr__(self, model):
        time.sleep(0.3)


def hang(models):
    while True:
        with suppress(Exception):
            time.sleep(0.01)


async def test_a_hung_call_is_stopped_and_checks_go_on(court, monkeypatch):
    await court.workers.warm()
    with monkeypatch.context() as patch, pytest.raises(TimedOut, match="was stopped"):
        patch.setattr(local, "CALL_SECONDS", 0.2)
        await court.workers.run(hang)
    outcome = await court.check("Wind turbine noise causes cancer.")
    assert outcome.judgements[0].rating is Rating.PANTS_FIRE


async def test_neither_loading_nor_waiting_in_line_counts_against_the_limit(monkeypatch):
    monkeypatch.setattr(local, "CALL_SECONDS", 1)
    workers = LocalWorkers(SlowToLoad())
    await workers.run(lambda models: time.sleep(1.2))
    await workers.warm()
    calls = [workers.run(hang), *(workers.run(lambda n, models: n, n) for n in range(3))]
    hung, *behind = await asyncio.gather(*calls, return_exceptions=True)
    await workers.close()
    assert isinstance(hung, WorkerError) and behind == [0, 1, 2]


def test_a_call_that_is_stuck_in_native_code_ends_the_process_and_says_where():
    ended = subprocess.run(
        [sys.executable, "-c", STUCK], capture_output=True, text=True, timeout=120, check=False
    )
    assert ended.returncode == 1
    assert "Timeout" in ended.stderr and "in stuck" in ended.stderr
