"""Opening what a command needs, with a plain message where that fails."""

from __future__ import annotations

import os
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bot.settings import Settings
from bot.wording import counted
from pipeline.limits import Refused
from pipeline.models import READER_FILE, REVISIONS, WEIGHTS
from storage.database import Database, StorageError
from storage.readonly import is_read_only, writable_copy

if TYPE_CHECKING:
    from bot.court.service import Court

ENOUGH_RULINGS = 1_000
_SIZE = "about 1.4 GB"
_DISK = "about 2.7 GB"
_ADVICE = (
    f"The first use needs to reach huggingface.co, and {_DISK} of disk. "
    "With no network, copy another machine's model cache and set HF_HOME to it. "
    "It must be writable the first time, or else HF_ASSETS_CACHE must name a folder that is."
)


def missing_models() -> list[str]:
    """Of those that English needs. The others are fetched when another language first comes."""
    from huggingface_hub import try_to_load_from_cache

    from pipeline.models.plans import for_english

    unconverted = {p.model for p in for_english(WEIGHTS / READER_FILE) if not p.folder.exists()}
    return [
        name
        for name, revision in REVISIONS.items()
        if name in unconverted
        if not isinstance(try_to_load_from_cache(name, "model.safetensors", revision=revision), str)
    ]


def how_to_fill(settings: Settings) -> str:
    if not (url := settings.sources.datacommons_url):
        return "`claimcourt import factchecks FILE` adds more"
    web = "" if settings.sources.online else "with the web on, "
    return f"{web}`claimcourt run` fills it, as does `claimcourt import factchecks {url}`"


async def warn_if_empty(court: Court) -> None:
    if (count := await court.known.count()) < ENOUGH_RULINGS:
        held = f"The index is nearly empty, with {counted(count, 'fact-check')}"
        print(f"{held}: {how_to_fill(court.settings)}.", file=sys.stderr)


def quiet_libraries() -> None:
    """No load reports, and progress bars only for a download."""
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    # transformers reads both when it is imported, which most commands never need.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if not missing_models() or are_progress_bars_disabled():
        disable_progress_bars()
        return
    from transformers.utils import logging as transformers_logging

    # This turns off the hub's bars as well.
    transformers_logging.disable_progress_bar()
    enable_progress_bars()


def _require_hub(model: str) -> None:
    """Left to themselves, the libraries would retry each file for minutes before they gave up."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(model, "config.json"))
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise Refused(f"Could not download {model}: {cause}\n{_ADVICE}") from error


@asynccontextmanager
async def ready_court(settings: Settings, *, load: bool = False) -> AsyncIterator[Court]:
    """The court with its models downloaded. Without `load`, each is loaded only if it is used."""
    if downloading := missing_models():
        _require_hub(downloading[0])
        print(
            f"Downloading the models ({_SIZE}). This happens once.",
            file=sys.stderr,
        )
    elif load and sys.stderr.isatty():
        print("Loading the models…", file=sys.stderr)
    # These take seconds to import, which a mistyped file name should not have to wait for.
    from bot.court.factory import open_court
    from bot.workers import WorkerError

    quiet_libraries()
    async with AsyncExitStack() as stack:
        try:
            court = await stack.enter_async_context(open_court(settings))
            await court.workers.warm(load=load)
        except WorkerError as error:
            raise Refused(str(error)) from error
        except OSError as error:
            cause = str(error).strip().partition("\n")[0]
            raise Refused(f"Could not load the models: {cause}\n{_ADVICE}") from error
        yield court


@asynccontextmanager
async def database(settings: Settings, *, existing: bool = False) -> AsyncIterator[Database]:
    """`existing` keeps a wrong CLAIMCOURT_DATA_DIR from passing for a bot with nothing stored."""
    path = settings.storage.database
    if existing and not path.exists():
        raise Refused(
            f"There is no database at {path}. "
            "Run this with the same CLAIMCOURT_DATA_DIR, --config and user as the bot."
        )
    async with _opened(path) as db:
        yield db


@asynccontextmanager
async def database_to_read(
    settings: Settings, *, existing: bool = False, scratch: Path | None = None
) -> AsyncIterator[Database]:
    """Where the database is read-only, this is a passing copy of it, made under `scratch`."""
    path = settings.storage.database
    if not is_read_only(path):
        async with database(settings, existing=existing) as db:
            yield db
        return
    async with writable_copy(path, scratch) as copy:
        try:
            async with _opened(copy) as db:
                yield db
        except StorageError as error:
            raise StorageError(f"{error} (It is a copy of {path}, which is read-only.)") from error


@asynccontextmanager
async def _opened(path: Path) -> AsyncIterator[Database]:
    db = await Database.open(path)
    try:
        yield db
    finally:
        await db.close()
