"""The log of sources that fail: one line, and then a count."""

import logging
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pipeline.sources.service import SourceError

QUIET_SECONDS = 3600
_REASON_CHARS = 300


@dataclass(slots=True)
class _Outage:
    logged: float
    unlogged: int = 0
    reason: str = ""


class FailureLog:
    """A success does not end the quiet, or a source that fails every other time would flood."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._outages: dict[tuple[logging.Logger, str, bool], _Outage] = {}

    def failed(self, log: logging.Logger, source: str, error: Exception) -> None:
        self.count()
        # A fault that nobody foresaw gets its own line, even during an outage.
        foreseen = isinstance(error, SourceError)
        reason = str(error) if foreseen else _described(error)
        if outage := self._outages.get((log, source, foreseen)):
            outage.unlogged += 1
            outage.reason = reason
            return
        self._outages[log, source, foreseen] = _Outage(self._clock())
        log.log(logging.WARNING if foreseen else logging.ERROR, "%s failed: %s", source, reason)
        if not foreseen:
            log.debug("Its traceback:", exc_info=error)

    def count(self, after: float = QUIET_SECONDS) -> None:
        """Log the failures left out, for each source whose last line is `after` seconds old."""
        now = self._clock()
        for key, outage in list(self._outages.items()):
            if now - outage.logged < after:
                continue
            log, source, _ = key
            del self._outages[key]
            if outage.unlogged:
                line = "%s failed again (times: %d); the latest: %s"
                log.warning(line, source, outage.unlogged, outage.reason)
                self._outages[key] = _Outage(now)


def reason_for(error: Exception) -> str:
    """For /status, where an unforeseen error's own words might show a key or a claim."""
    if isinstance(error, SourceError):
        return str(error)
    return f"unexpected {type(error).__name__}; see the log"


def _described(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__, limit=-1)
    place = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"unexpected {type(error).__name__}{place}: {error}"[:_REASON_CHARS]
