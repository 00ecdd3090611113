"""Taking turns: at one piece of work, and between servers and people."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from weakref import WeakValueDictionary

EACH_IN_HAND = 2
"""One person's requests at a time, so that their slow links cannot occupy every worker."""


class Locks:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class FairOrder:
    """Fair shares: next is the place with least in hand, then the one served longest ago.

    The people within a place take turns by the same rule.
    """

    def __init__(self) -> None:
        self._places: dict[str, int] = {}
        self._people: dict[str, int] = {}
        self._ticks = count(1)

    def order(
        self, waiting: Sequence[tuple[int, str, str]], in_hand: Collection[int]
    ) -> Iterator[int]:
        """Take only as many as will be started: each one taken counts as a turn."""
        queues: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
        here: Counter[str] = Counter()
        own: Counter[str] = Counter()
        for id, place, person in waiting:
            if id in in_hand:
                here[place] += 1
                own[person] += 1
            else:
                queues[place, person].append(id)
        places = self._places = {place: self._places.get(place, 0) for _, place, _ in waiting}
        people = self._people = {person: self._people.get(person, 0) for *_, person in waiting}
        while ready := [
            (here[place], places[place], own[person], people[person], queue[0], place, person)
            for (place, person), queue in queues.items()
            if queue and own[person] < EACH_IN_HAND
        ]:
            *_, place, person = min(ready)
            here[place] += 1
            own[person] += 1
            places[place] = people[person] = next(self._ticks)
            yield queues[place, person].popleft()
