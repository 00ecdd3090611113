"""Settings for whoever runs the bot: logs, health and stopping."""

import datetime as dt
from typing import Literal

from pydantic import Field

from bot.settings.section import Duration, Section


class OpsSettings(Section):
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description='"debug", "info", "warning" or "error".'
    )
    log_format: Literal["text", "json"] = Field(
        default="text", description='"text" for people, or "json": one object on each line.'
    )
    health_port: int = Field(
        default=0,
        ge=0,
        le=65535,
        description="The port on 127.0.0.1 that serves /health and /metrics. 0 turns them off.",
    )
    drain: Duration = Field(
        default=dt.timedelta(seconds=30),
        description="How long a stopping bot goes on with checks that it has accepted. "
        "The rest resume at the next start.",
    )
