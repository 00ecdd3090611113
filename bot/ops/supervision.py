"""Each platform runs apart from the others, and is started again when it fails."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)

_LONGEST_WAIT = 300.0


class Hopeless(Exception):
    """Trying again cannot help until the operator acts. The message says what to do."""


class Supervisor:
    def __init__(
        self, alert: Callable[[str, str], Awaitable[object]], first_wait: float = 5.0
    ) -> None:
        self.troubles: dict[str, str | None] = {}
        """For each platform, why it is down; None while it runs."""
        self._alert = alert
        self._first_wait = first_wait

    async def keep(self, name: str, run: Callable[[], Awaitable[None]]) -> None:
        """Returns when the platform ends by itself, or is given up."""
        wait = self._first_wait
        while True:
            self.troubles[name] = None
            started = time.monotonic()
            try:
                return await run()
            except Hopeless as error:
                return await self._tell(name, f"{name} has stopped. {error}")
            except Exception as error:
                if time.monotonic() - started > _LONGEST_WAIT:
                    wait = self._first_wait
                # A network that is down is no bug, and needs no traceback.
                log.warning("%s failed: %s", name, error, exc_info=not isinstance(error, OSError))
                cause = type(error).__name__
                await self._tell(name, f"{name} failed ({cause}). Next try in {wait:g} s.")
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)

    async def report(self) -> str:
        """A line for the status page."""
        return " ".join(trouble or f"{name} is running." for name, trouble in self.troubles.items())

    async def _tell(self, name: str, trouble: str) -> None:
        self.troubles[name] = trouble
        try:
            await self._alert(f"platform:{name}", trouble)
        except Exception:
            log.exception("Could not tell the operator: %s", trouble)
