"""One bot for each data folder. Two would answer every request twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pipeline.limits import Refused

_NAME = "run.lock"


@contextmanager
def only_instance(data_dir: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, even by `kill -9`."""
    data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        # The short wait outlasts the probe in `is_running`.
        lock = FileLock(data_dir / _NAME).acquire(timeout=0.5)
    except Timeout:
        raise Refused(
            f"Claimcourt is already running on {data_dir}. "
            "Stop it first, or set CLAIMCOURT_DATA_DIR to another folder."
        ) from None
    with lock:
        yield


def is_running(data_dir: Path) -> bool:
    if not (data_dir / _NAME).exists():
        return False
    try:
        with FileLock(data_dir / _NAME, blocking=False):
            return False
    except Timeout:
        return True
    except OSError:
        return False  # a read-only folder, whose lock cannot be tried
