"""Configuration: config.toml for choices, the environment for secrets."""

import difflib
import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bot.settings.court import LegitimacySettings, ScheduleSettings, StorageSettings, WorkerSettings
from bot.settings.discord import DiscordSettings
from bot.settings.judge import JudgeSettings
from bot.settings.ops import OpsSettings
from bot.settings.pages import PageSettings
from bot.settings.section import Section
from bot.settings.sources import SourceSettings
from bot.settings.x import XSettings
from pipeline.defense.writers import WriterSettings

DEFAULT_PATH = Path("config.toml")


class SettingsError(Exception):
    """The message names the file, the key and what is wrong with it."""


class Settings(Section):
    storage: StorageSettings = StorageSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    legitimacy: LegitimacySettings = LegitimacySettings()
    sources: SourceSettings = SourceSettings.model_validate({})
    judge: JudgeSettings = JudgeSettings()
    rationale: WriterSettings = WriterSettings.model_validate({})
    workers: WorkerSettings = WorkerSettings()
    discord: DiscordSettings = DiscordSettings.model_validate({})
    x: XSettings = XSettings()
    ops: OpsSettings = OpsSettings()
    pages: PageSettings = PageSettings()


@dataclass(frozen=True, repr=False)
class Secrets:
    """Each comes from CLAIMCOURT_ and its name in capitals. They have no printable form."""

    discord_token: str | None = None
    google_key: str | None = None
    openai_key: str | None = None

    @classmethod
    def from_environment(cls) -> Self:
        values = (os.environ.get(f"CLAIMCOURT_{field.name.upper()}", "") for field in fields(cls))
        return cls(*(value.strip() or None for value in values))


def load(path: Path | None = None) -> Settings:
    """Read `path`, or else the working folder's config.toml if there is one."""
    if path is None and not DEFAULT_PATH.exists():
        return Settings()
    path = path or DEFAULT_PATH
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        escaped = "\\" in str(error) or "hex value" in str(error)
        hint = " Put a Windows path in 'single quotes'." if escaped else ""
        raise SettingsError(f"{path} is not valid TOML: {error}.{hint}") from error
    except ValidationError as error:
        raise SettingsError("\n".join(f"{path}: {_fault(e)}" for e in error.errors())) from None


def _fault(error: ErrorDetails) -> str:
    """Never with the value, which may be a token that was put in the file by mistake."""
    names = [part for part in error["loc"] if isinstance(part, str)]
    key = ".".join(names)
    if error["type"] == "extra_forbidden":
        if names[-1].lower().endswith(("token", "key", "secret")):
            return f"{key} is not a setting. Tokens and keys come from the environment."
        close = difflib.get_close_matches(names[-1].lower(), _keys(names[:-1]), 1)
        return f"{key} is not a setting." + (f" Did you mean {close[0]}?" if close else "")
    if error["type"] == "model_type":
        return f"{key} must be a section, written [{key}]"
    message = error["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
    message = message.replace("Input should", "must")
    return f"{key} {message}" if message.startswith("must") else f"{key}: {message}"


def _keys(section: list[str]) -> list[str]:
    model: Any = Settings
    for name in section:
        model = model.model_fields[name].annotation
    return list(model.model_fields) if issubclass(model, BaseModel) else []
