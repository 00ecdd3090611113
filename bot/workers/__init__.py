"""Where the models run: never on the event loop."""

from collections.abc import Callable
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class WorkerError(Exception):
    """The workers cannot run. The message tells the operator why."""


class TimedOut(WorkerError):
    """A call ran out of time. Making it again would only hold up every other call again."""


class Workers(Protocol):
    async def run(self, function: Callable[..., Result], /, *args: object) -> Result:
        """Call `function(*args, models)`. It, its arguments and its result must be picklable."""

    async def warm(self, *, load: bool = True) -> None:
        """Download and convert the models now. Without `load`, each is loaded when first used."""

    async def close(self) -> None: ...
