"""A time limit for a call that runs in a thread, which cannot simply be killed."""

import ctypes
import faulthandler
import threading
from collections.abc import Callable

from bot.workers import Result, TimedOut

GRACE_SECONDS = 60.0
_STDERR = 2


class _Overdue(BaseException):
    """Not an `Exception`, so that the interrupted code does not catch it."""


def within(seconds: float, call: Callable[[], Result]) -> Result:
    """Run `call` in this thread, and interrupt it with a `TimedOut` after `seconds`.

    Native code cannot be interrupted, and may hold the interpreter's lock and so freeze the event
    loop too. If it is still running `GRACE_SECONDS` later, the process prints every thread's stack
    and exits with status 1, for its supervisor to start it again.
    """
    timer = threading.Timer(seconds, _interrupt, [threading.get_ident()])
    faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True, file=_STDERR)
    try:
        try:
            timer.start()
            return call()
        finally:
            # Joined, so that an interruption that comes just too late cannot reach the next call.
            timer.cancel()
            timer.join()
    except _Overdue as overdue:
        raise TimedOut(f"A model call took over {seconds:g} s, and was stopped.") from overdue
    finally:
        faulthandler.cancel_dump_traceback_later()


def _interrupt(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Overdue))
