"""Taking turns: at one piece of work, and between servers."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from weakref import WeakValueDictionary


class Locks:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class Rota:
    """Fair shares: next is the place with least in hand, then the one served longest ago."""

    def __init__(self) -> None:
        self._served: dict[str, int] = {}
        self._ticks = count(1)

    def order(self, waiting: Sequence[tuple[int, str]], in_hand: Collection[int]) -> Iterator[int]:
        """Take only as many as will be started: each one taken counts as its place's turn."""
        queues: defaultdict[str, deque[int]] = defaultdict(deque)
        load: Counter[str] = Counter()
        for id, place in waiting:
            if id in in_hand:
                load[place] += 1
            else:
                queues[place].append(id)
        self._served = {place: self._served.get(place, 0) for place in {*queues, *load}}
        while queues:
            place = min(queues, key=lambda p: (load[p], self._served[p], queues[p][0]))
            load[place] += 1
            self._served[place] = next(self._ticks)
            yield queues[place].popleft()
            if not queues[place]:
                del queues[place]
