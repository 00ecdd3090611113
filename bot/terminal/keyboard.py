"""Standard input as an asynchronous stream of lines, from a person or from a pipe."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

from pipeline.limits import TEXT_CHARS


async def typed_lines() -> AsyncIterator[str]:
    """A line is read only when it is asked for. One that is too long is cut just past the limit."""
    loop = asyncio.get_running_loop()
    # A reader of its own: Python aborts at exit if a thread still holds `sys.stdin`.
    stdin = open(sys.stdin.fileno(), encoding="utf-8-sig", errors="replace", closefd=False)  # noqa: ASYNC230, SIM115

    def read(result: asyncio.Future[str]) -> None:
        line = rest = ""
        with suppress(OSError):
            line = rest = stdin.readline(TEXT_CHARS + 1)
            while len(rest) > TEXT_CHARS and not rest.endswith("\n"):
                rest = stdin.readline(TEXT_CHARS + 1)
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(_hand_over, result, line)

    while True:
        result: asyncio.Future[str] = loop.create_future()
        # Not the loop's executor, which would keep a stopping bot waiting for a key press.
        threading.Thread(target=read, args=(result,), daemon=True).start()
        if not (line := await result):
            return
        yield line


def _hand_over(result: asyncio.Future[str], line: str) -> None:
    if not result.cancelled():
        result.set_result(line)
