"""Sentence embeddings: half-precision on disk, and one bit for each dimension in memory."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from storage.database import Database

Floats = NDArray[np.float32]
_MOST_PARAMETERS = 500


def signature(vector: Floats) -> bytes:
    """The signs of a vector. The Hamming distance of two signatures tracks their angle."""
    return np.packbits(vector > 0).tobytes()


def unpacked(blobs: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1).astype(np.float32)


class Vectors:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def ids(self, texts: Sequence[str]) -> dict[str, int]:
        """The id of each text's vector, for those that have one."""
        found: dict[str, int] = {}
        for start in range(0, len(texts), _MOST_PARAMETERS):
            batch = {_digest(text): text for text in texts[start : start + _MOST_PARAMETERS]}
            marks = ",".join("?" * len(batch))
            sql = f"SELECT digest, id FROM vectors WHERE digest IN ({marks})"
            found |= {batch[digest]: id_ for digest, id_ in await self._db.fetch(sql, list(batch))}
        return found

    async def put(self, texts: Sequence[str], vectors: Floats) -> None:
        rows = zip(map(_digest, texts), map(bytes, vectors.astype(np.float16)), strict=True)
        async with self._db.transaction() as connection:
            await connection.executemany(
                "INSERT OR IGNORE INTO vectors (digest, vector) VALUES (?, ?)", rows
            )

    async def get(self, ids: Sequence[int]) -> Floats:
        rows = await self._db.fetch(
            "SELECT vector FROM json_each(?) AS j JOIN vectors v ON v.id = j.value ORDER BY j.key",
            [json.dumps(ids)],
        )
        return unpacked([row[0] for row in rows])


@dataclass(frozen=True, slots=True)
class Signatures:
    """60 bytes for each fact-check, scanned whole to shortlist the vectors worth reading."""

    ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    days: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    """The day of publication as an ordinal; 0 where it is unknown."""
    bits: NDArray[np.uint64] = field(default_factory=lambda: np.empty((0, 0), np.uint64))
    """One row for each 64 dimensions, so that a scan reads memory in order."""

    @property
    def last_id(self) -> int:
        return int(self.ids[-1]) if len(self.ids) else 0

    def extended(self, rows: Sequence[Sequence[int | bytes]]) -> Self:
        """With more rows of (id, day, signature), in the order of their ids."""
        ids, days, signatures = zip(*rows, strict=True)
        bits = np.frombuffer(b"".join(signatures), np.uint64).reshape(len(rows), -1).T
        return type(self)(
            np.append(self.ids, ids),
            np.append(self.days, np.array(days, np.int32)),
            np.ascontiguousarray(np.hstack([self.bits.reshape(len(bits), len(self.ids)), bits])),
        )

    def nearest(self, vector: Floats, count: int, last_day: int) -> list[int]:
        distances = np.zeros(len(self.ids), np.int16)
        for row, word in zip(self.bits, np.frombuffer(signature(vector), np.uint64), strict=False):
            distances += np.bitwise_count(row ^ word)
        distances[self.days > last_day] = len(vector) + 1
        best = np.argpartition(distances, count)[:count] if len(distances) > count else slice(None)
        ids: list[int] = self.ids[best][self.days[best] <= last_day].tolist()
        return ids


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()
