"""A large file, fetched to disk only where it has changed, and resumed where it broke off."""

import asyncio
import json
from collections.abc import Mapping
from pathlib import Path

from aiohttp import ClientResponse

from pipeline.limits import FEED_BYTES
from pipeline.sources.feeds import conditions_in
from pipeline.sources.fetcher import Fetcher, FetchError
from pipeline.sources.service import Refusal, SourceError

_SECONDS = 3600


class Download:
    """Beside `path` lies a note of which version it holds the first part of."""

    def __init__(self, fetcher: Fetcher, url: str, path: Path) -> None:
        self.path = path
        self._fetcher = fetcher
        self._url = url
        self._note = path.with_suffix(".version")

    async def fetch(self, conditions: Mapping[str, str]) -> dict[str, str] | None:
        """The conditions to send next time; None where those given say that nothing changed."""
        begun, size = await asyncio.to_thread(self._begun)
        headers = dict(conditions)
        if begun:
            version = begun.get("If-None-Match") or begun["If-Modified-Since"]
            headers = {"Range": f"bytes={size}-", "If-Range": version}
            headers["Accept-Encoding"] = "identity"
        try:
            async with self._fetcher.stream(self._url, headers, _SECONDS) as reply:
                if reply.status == 304:
                    return None
                if begun and reply.status in (206, 416):
                    return await self._resume(reply, begun, size)
                if reply.status != 200:
                    raise Refusal(reply.status)
                version_held = conditions_in(reply.headers)
                # A range counts compressed bytes, and the file holds them unpacked.
                resumable = {} if "Content-Encoding" in reply.headers else version_held
                await asyncio.to_thread(self._begin, resumable)
                await self._append(reply, 0)
                return version_held
        except FetchError as error:
            raise SourceError(str(error)) from None

    def discard(self) -> None:
        self._note.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)

    async def _resume(
        self, reply: ClientResponse, begun: dict[str, str], size: int
    ) -> dict[str, str]:
        # Not every server heeds If-Range.
        if not conditions_in(reply.headers).items() <= begun.items():
            await asyncio.to_thread(self.discard)
            raise SourceError("it changed during the download")
        if reply.status == 206:
            await self._append(reply, size)
        return begun

    async def _append(self, reply: ClientResponse, size: int) -> None:
        with self.path.open("ab") as file:
            async for chunk in reply.content.iter_chunked(2**20):
                if (size := size + len(chunk)) > FEED_BYTES:
                    await asyncio.to_thread(self.discard)
                    raise SourceError(f"it is larger than the limit of {FEED_BYTES // 2**20:,} MB")
                await asyncio.to_thread(file.write, chunk)

    def _begin(self, version: Mapping[str, str]) -> None:
        self.discard()
        self._note.write_text(json.dumps({self._url: version}))

    def _begun(self) -> tuple[dict[str, str], int]:
        try:
            return json.loads(self._note.read_text())[self._url], self.path.stat().st_size
        except (FileNotFoundError, KeyError, ValueError):
            return {}, 0
