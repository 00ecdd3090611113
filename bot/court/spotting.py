"""The claims of a long text. Every sentence meets the rulings before any is taken for talk."""

import asyncio
import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.court.checker import Checker, dated
from bot.court.intake import is_rated
from bot.court.items import Item, Progress
from bot.court.types import Clock
from bot.workers import Workers
from pipeline.exfake.contrast import repeats
from pipeline.exfake.statements import gist, words
from pipeline.limits import CLAIM_CHARS
from pipeline.transcripts.claims import BEFORE, candidate, stretches
from pipeline.transcripts.types import Utterance
from pipeline.types import NEUTRAL, Claim, Judgement

_NEAREST = 2
"""The statements for which a sentence is tried together with its neighbours."""


@dataclass(frozen=True, slots=True)
class Spotted:
    item: Item
    """With what the rulings alone make of it."""
    worth: float
    missing: str | None = None


class Spotter:
    """It makes one short model call at a time, so that other people's checks pass between."""

    def __init__(self, checker: Checker, workers: Workers, clock: Clock) -> None:
        self._checker = checker
        self._workers = workers
        self._clock = clock

    async def spot(
        self, said: Sequence[Utterance], made: Claim, as_of: dt.date | None, progress: Progress
    ) -> list[Spotted]:
        """`made` says when and where. A claim that one speaker repeats is given once."""
        made = dated(made, as_of or self._clock().date())
        found: list[Spotted] = []
        for index in range(len(said)):
            if not await progress("sentences", index, len(said)):
                break
            found.append(await self._alone(said, index, made, as_of))
        kept = dict(enumerate(found))
        nearest = [[m.check.statement for m in s.item.judgement.matches[:_NEAREST]] for s in found]
        for span in await asyncio.to_thread(stretches, said[: len(found)], nearest):
            if all(n in kept for n in span) and (
                whole := await self._together([kept[n] for n in span], as_of)
            ):
                kept = {n: each for n, each in kept.items() if n not in span}
                # Under a number of its own, so that no other stretch takes it in.
                kept[len(said) + span.start] = whole
        claims = (s for s in kept.values() if s.worth or is_rated(s.item.judgement.matches))
        return _once(sorted(claims, key=lambda each: each.item.place.sentence or 0))

    async def _alone(
        self, said: Sequence[Utterance], index: int, made: Claim, as_of: dt.date | None
    ) -> Spotted:
        own, before = said[index], said[max(index - BEFORE, 0) : index]
        found = await self._workers.run(candidate, own, before, said[index + 1 : index + 2])
        claim = replace(made, text=found.text, speaker=own.speaker)
        item = Item(claim, await self._ruled(claim, as_of), own.text, own.place, found.endorsed)
        return Spotted(item, found.worth, found.missing)

    async def _together(self, parts: Sequence[Spotted], as_of: dt.date | None) -> Spotted | None:
        """Sentences that were rated as one statement.

        One with a ruling of its own stays apart, unless together they repeat it word for word.
        """
        items = [part.item for part in parts]
        said = " ".join(item.said for item in items)
        if len(said) > CLAIM_CHARS:
            return None
        claim = replace(items[0].claim, text=said)
        judgement = await self._ruled(claim, as_of)
        rulings = {
            j.ruling.check.url for j in (judgement, *(i.judgement for i in items)) if j.ruling
        }
        if not judgement.ruling:
            return None
        if len(rulings) > 1 and not repeats(gist(said), gist(judgement.ruling.check.statement)):
            return None
        endorsed = all(item.endorsed for item in items)
        return Spotted(Item(claim, judgement, said, items[0].place, endorsed), 1.0)

    async def _ruled(self, claim: Claim, as_of: dt.date | None) -> Judgement:
        subject = await self._checker.subject(claim, NEUTRAL)
        return (await self._checker.by_rulings(subject, as_of=as_of)).judgement


def _once(spotted: Sequence[Spotted]) -> list[Spotted]:
    first: dict[object, Spotted] = {}
    for each in spotted:
        item = each.item
        key = (item.claim.speaker, item.endorsed, *words(item.claim.text))
        if earlier := first.get(key):
            again = (*earlier.item.again, item.place)
            each = replace(earlier, item=replace(earlier.item, again=again))
        first[key] = each
    return list(first.values())
