"""Model outputs remembered by the content of their input."""

import hashlib
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Item = TypeVar("Item")

MEMORY_BYTES = 16 * 2**20
_ENTRY_OVERHEAD = 300


class Memo:
    def __init__(self, folder: Path | None = None) -> None:
        self.misses = 0
        self._store: MutableMapping[bytes, bytes]
        if folder:
            from diskcache import Cache

            self._store = Cache(str(folder), eviction_policy="none")
        else:
            self._store = LRUCache(MEMORY_BYTES, lambda row: len(row) + _ENTRY_OVERHEAD)

    def rows(
        self,
        model: str,
        items: Sequence[Item],
        compute: Callable[[list[Item]], Floats],
        width: int,
    ) -> Floats:
        """One row for each item; `compute` sees only those that are new, once each."""
        joined = bytearray().join(self._stored(model, items, compute))
        return np.frombuffer(joined, np.float32).reshape(len(items), width)

    def blocks(
        self,
        model: str,
        items: Sequence[Item],
        compute: Callable[[list[Item]], Iterable[Floats]],
        width: int,
    ) -> list[Floats]:
        """As `rows`, where an item has any number of rows."""
        found = self._stored(model, items, compute)
        return [np.frombuffer(block, np.float32).reshape(-1, width) for block in found]

    def _stored(
        self, model: str, items: Sequence[Item], compute: Callable[[list[Item]], Iterable[Floats]]
    ) -> list[bytes]:
        keys = [hashlib.blake2b(ascii((model, i)).encode(), digest_size=16).digest() for i in items]
        known = {key: row for key in keys if (row := self._store.get(key)) is not None}
        new = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
        if new:
            self.misses += len(new)
            for key, values in zip(new, compute(list(new.values())), strict=True):
                known[key] = self._store[key] = values.astype(np.float32).tobytes()
        return [known[key] for key in keys]
