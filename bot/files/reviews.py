"""Bulk ClaimReview for `claimcourt import`, from a file, a pipe or an address."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from bot.files.rows import STDIN
from bot.settings.sources import SourceSettings
from pipeline.limits import Refused
from pipeline.sources.datacommons import HEAD_BYTES, is_claim_reviews, open_feed
from pipeline.sources.download import Download
from pipeline.sources.fetcher import Fetcher
from pipeline.sources.service import SourceError


@asynccontextmanager
async def opened(
    source: Path | str, settings: SourceSettings
) -> AsyncIterator[BufferedReader | None]:
    """A string is an address. None for a file in another form, of which nothing is used up."""
    if isinstance(source, str):
        with TemporaryDirectory() as folder:
            path = await _downloaded(source, Path(folder) / "feed", settings)
            with open_feed(path) as file:
                if not _reviews(file):
                    raise Refused(f"{source} is not ClaimReview JSON. Import a table as a file.")
                yield file
    elif source == STDIN:
        yield _reviews(cast(BufferedReader, sys.stdin.buffer))
    elif await asyncio.to_thread(source.is_file):
        with open_feed(source) as file:
            yield _reviews(file)
    else:
        yield None


def _reviews(file: BufferedReader) -> BufferedReader | None:
    return file if is_claim_reviews(file.peek(HEAD_BYTES)) else None


async def _downloaded(url: str, path: Path, settings: SourceSettings) -> Path:
    fetcher = Fetcher(
        timeout=settings.timeout.total_seconds(),
        allowed=settings.allow_hosts,
        contact=settings.contact,
        online=settings.online,
    )
    print("Downloading…", file=sys.stderr)
    try:
        await Download(fetcher, url, path).fetch({})
    except SourceError as error:
        raise Refused(f"Could not download {url}: {error}.") from None
    finally:
        await fetcher.close()
    return path
