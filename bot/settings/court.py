"""The sections that shape the service itself."""

import datetime as dt
import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, field_validator

from bot.settings.section import Duration, Section


class StorageSettings(Section):
    data_dir: str = Field(
        default="",
        description='The folder of the database; "" for your user\'s data folder. '
        "CLAIMCOURT_DATA_DIR outranks it.",
    )
    retention: Duration = Field(
        default=dt.timedelta(days=90),
        gt=dt.timedelta(0),
        description="How long what people sent, and the checks made of it, are kept. A check with "
        "a web page stays.",
    )

    @property
    def directory(self) -> Path:
        chosen = os.environ.get("CLAIMCOURT_DATA_DIR") or self.data_dir
        return Path(chosen).expanduser() if chosen else user_data_path("claimcourt")

    @property
    def database(self) -> Path:
        return self.directory / "claimcourt.db"


class ScheduleSettings(Section):
    steps: tuple[Duration, ...] = Field(
        default=(dt.timedelta(0), dt.timedelta(hours=1), dt.timedelta(hours=24)),
        description="When a claim is looked at, counted from when it was first asked.",
    )
    reopen: Duration = Field(
        default=dt.timedelta(days=30),
        description="How long after it was last asked a new ruling reopens a claim.",
    )

    @field_validator("steps")
    @classmethod
    def _rising(cls, steps: tuple[dt.timedelta, ...]) -> tuple[dt.timedelta, ...]:
        if len(steps) != 3 or not steps[0] < steps[1] < steps[2]:
            raise ValueError('must be three rising delays, e.g. ["0s", "1h", "24h"]')
        return steps


class LegitimacySettings(Section):
    members: Literal["opt-in", "everyone", "off"] = Field(
        default="opt-in",
        description='Whose posts build a history: "opt-in" (members who join), "everyone" (all '
        'who have not left) or "off". Discord and X restrict profiling: read docs/privacy.md.',
    )


class WorkerSettings(Section):
    backend: Literal["local", "ray"] = Field(
        default="local",
        description='Where the models run: "local" (a thread of the bot) or "ray" (actors; needs '
        "the ray extra).",
    )
    actors: int = Field(
        default=2, ge=1, le=1024, description="Ray actors, each with its own copy of the models."
    )
    address: str = Field(
        default="",
        description='The Ray cluster to join, as "host:port" or "auto"; "" starts one on loopback.',
    )
    queue: int = Field(
        default=500,
        ge=1,
        le=100_000,
        description="The most requests that may wait. One server may take half of the free places.",
    )

    @property
    def width(self) -> int:
        """Requests in hand, so that one's wait for the web overlaps another's time in a model."""
        return max(8, 4 * self.actors) if self.backend == "ray" else 8
