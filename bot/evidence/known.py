"""The index of claims that fact-checkers have already rated."""

import asyncio
import datetime as dt
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from pipeline.exfake.shipped import shipped_rulings
from pipeline.exfake.source import TOPICS, legitimacy, nearest_topics
from pipeline.exfake.statements import gist, search_words
from pipeline.models.memo import Floats
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.types import FactCheck
from storage.cursors import Cursors
from storage.database import Database
from storage.factchecks import Entry, FactChecks, Ruling, Totals, page_of
from storage.vectors import Vectors, signature

Embed = Callable[[Sequence[str]], Awaitable[Floats]]
Progress = Callable[[int, int], object]
"""Told how many statements are embedded, and how many there are in all."""
_Item = TypeVar("_Item")

CANDIDATES = 30
_FUSION = 5
_BATCH = 128
_DETAILS = ("speaker", "stated", "published", "title", "text")
_SUMMARY = 0.25
"""A text under this share of the stored one is a summary of it, and does not replace it."""
_LABELS_CURSOR = "factchecks.labels"
_LABELS_VERSION = "3"
"""Raise it when `parse_ruling` learns new labels, so that the stored ones are read again."""


class KnownClaims:
    def __init__(self, db: Database, embed: Embed) -> None:
        self._checks = FactChecks(db)
        self._vectors = Vectors(db)
        self._cursors = Cursors(db)
        self._embed = embed

    async def open(self) -> None:
        """Load the index. Only the first start embeds anything: the shipped rulings."""
        await self.add(shipped_rulings())
        await self._reparse_labels()
        await self._checks.refresh()

    async def add(
        self, checks: Iterable[FactCheck], progress: Progress | None = None
    ) -> list[FactCheck]:
        """Index the checks, and give those that were new or changed.

        They appear together at the end. An interrupted call leaves only its embeddings behind,
        and the next one carries on from there.
        """
        latest = await asyncio.to_thread(lambda: {page_of(c.url): c for c in checks})
        changed = []
        for batch in _batches(list(latest.values())):
            stored = await self._checks.by_urls([check.url for check in batch])
            for check in batch:
                old = stored.get(page_of(check.url))
                if (new := _merged(check, old)) != old:
                    changed.append(new)
        entries: dict[str, Entry] = {}
        # Statements of one length embed fastest together.
        for batch in _batches(sorted(changed, key=lambda check: len(check.statement))):
            entries |= {entry.check.url: entry for entry in await self._entries(batch)}
            if progress:
                progress(len(entries), len(changed))
        if entries:
            await self._checks.put([entries[check.url] for check in changed])
        return changed

    async def vector(self, text: str) -> Floats:
        """A claim's embedding, comparable with the stored ones."""
        vector: Floats = (await self._embed([gist(text)]))[0]
        return vector

    async def nearest(
        self, text: str, as_of: dt.date | None = None, vector: Floats | None = None
    ) -> tuple[FactCheck, ...]:
        """Possible matches, likeliest first: two searches, fused by reciprocal rank.

        Given the claim's `vector`, this calls no model.
        """
        day = _day(as_of)
        if vector is None:
            vector = await self.vector(text)
        scores: dict[int, float] = defaultdict(float)
        for ranking in (
            await self._checks.by_meaning(vector, CANDIDATES, day),
            await self._checks.by_words(search_words(gist(text)), CANDIDATES, day),
        ):
            for rank, id_ in enumerate(ranking):
                scores[id_] += 1 / (_FUSION + rank)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:CANDIDATES]
        return tuple(await self._checks.by_ids(best))

    async def by_url(self, url: str) -> FactCheck | None:
        return (await self._checks.by_urls([url])).get(page_of(url))

    async def has(self, url: str) -> bool:
        """Whether the publisher's own wording is held, so that the page need not be fetched."""
        check = await self.by_url(url)
        return check is not None and not check.paraphrased

    async def count(self) -> int:
        return await self._checks.count()

    async def revision(self) -> int:
        """A number that rises whenever any process adds or changes a check."""
        return await self._checks.revision()

    async def since(self, revision: int, limit: int) -> list[tuple[int, FactCheck, Floats]]:
        """The checks after a revision, oldest first, each with its revision and embedding."""
        return await self._checks.since(revision, limit)

    async def totals(
        self, speaker: str, as_of: dt.date | None = None, topic: str | None = None
    ) -> Totals:
        return await self._checks.totals(speaker.strip(), topic, _day(as_of))

    async def legitimacy(
        self, speaker: str, as_of: dt.date | None = None, topic: str | None = None
    ) -> float:
        """Eq. 1 over a public figure's rulings. Someone who has none scores 50."""
        totals = await self.totals(speaker, as_of, topic)
        return legitimacy(totals.total, totals.count, totals.overall_mean)

    async def record(self, speaker: str, as_of: dt.date | None = None) -> list[Ruling]:
        """A public figure's rulings, oldest first."""
        return await self._checks.record(speaker.strip(), _day(as_of))

    async def speakers(self, part: str, count: int = 25) -> list[str]:
        """Rated speakers whose name contains `part`, likeliest first."""
        return await self._checks.speakers(part.strip(), count)

    async def _reparse_labels(self) -> None:
        if await self._cursors.get(_LABELS_CURSOR) == _LABELS_VERSION:
            return
        unrated = await self._checks.unrated()
        ids = await asyncio.to_thread(lambda: [id for id, label in unrated if parse_ruling(label)])
        for batch in _batches(ids):
            await self.add(
                replace(
                    check,
                    rating=parse_ruling(check.ruling),
                    ruling=ruling_name(check.ruling),
                    label=own_words(check.ruling),
                )
                for check in await self._checks.by_ids(batch)
            )
        await self._cursors.set(_LABELS_CURSOR, _LABELS_VERSION)

    async def _entries(self, checks: Sequence[FactCheck]) -> list[Entry]:
        texts = [gist(check.statement) for check in checks]
        wanted = [*TOPICS.values(), *texts]
        ids = await self._vectors.ids(wanted)
        if missing := [text for text in dict.fromkeys(wanted) if text not in ids]:
            await self._vectors.put(missing, await self._embed(missing))
            ids |= await self._vectors.ids(missing)
        stored = await self._vectors.get([ids[text] for text in wanted])
        descriptions, vectors = stored[: len(TOPICS)], stored[len(TOPICS) :]
        topics = nearest_topics(vectors, descriptions)
        return [
            Entry(check, ids[text], signature(vector), topic)
            for check, text, vector, topic in zip(checks, texts, vectors, topics, strict=True)
        ]


def _merged(new: FactCheck, old: FactCheck | None) -> FactCheck:
    """An original outranks a paraphrase, and a sparser copy erases no detail."""
    if old is None:
        return new
    if new.paraphrased and not old.paraphrased:
        return old
    details = {name: getattr(new, name) or getattr(old, name) for name in _DETAILS}
    if new.ruling == old.ruling and len(new.text or "") < _SUMMARY * len(old.text or ""):
        details["text"] = old.text
    return replace(new, url=old.url, **details)


def _day(as_of: dt.date | None) -> dt.date:
    return as_of.date() if isinstance(as_of, dt.datetime) else as_of or dt.date.max


def _batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
