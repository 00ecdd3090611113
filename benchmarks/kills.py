"""Rounds of kill -9 on one database, and an audit of what was promised against what arrived."""

import asyncio
import datetime as dt
import json
import multiprocessing
import random
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.rig import request, running
from bot.court import archive
from bot.court.admission import Busy
from bot.court.requests import FAILED
from bot.court.service import Court
from bot.court.types import Answer, Card, Interest, Notice, Update
from bot.files.claims import BatchRow
from pipeline.models import Models
from pipeline.training.table import Table
from storage.database import Database

ROUND = dt.timedelta(minutes=50)
"""How far the clock moves on at each start, so that steps fall due among the kills."""
NEW_CLAIMS = 2
"""In each round. The other requests repeat earlier claims."""
SEND_SECONDS = 0.03
LIFE_SECONDS = 16
"""At most. On average a bot must live to judge its new claims, or it gives up on them."""


class Journal:
    """The platform's side of things. Each entry is one append, which a kill cannot tear."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "journal.jsonl"
        self._path.touch()

    def write(self, event: str, **fields: object) -> None:
        with self._path.open("a") as file:
            file.write(json.dumps({"event": event, **fields}) + "\n")

    def read(self, event: str) -> list[dict[str, Any]]:
        entries = map(json.loads, self._path.read_text().splitlines())
        return [entry for entry in entries if entry["event"] == event]


class Follower:
    """A platform on which every asker follows their check, and a send takes time."""

    def __init__(self, journal: Journal, court: Court) -> None:
        self._journal = journal
        self._court = court

    async def deliver(self, notice: Notice) -> None:
        await asyncio.sleep(SEND_SECONDS)
        body, sent = notice.body, {"nonce": notice.nonce, "retried": notice.retried}
        if isinstance(body, Answer):
            asker = body.request.asker
            for card in body.cards:
                await self._court.subscriptions.add(asker, Interest.CHECK, str(card.id))
                self._journal.write("followed", card=card.id, time=self._court.clock().timestamp())
            if body.note and not body.cards:
                self._journal.write("cardless", key=body.request.key, note=body.note)
            self._journal.write("sent", what=f"answer {body.request.key}", **sent)
        elif isinstance(body, Update):
            self._journal.write("sent", what=_look(body.card, body.card.timeline[-1].time), **sent)
        await asyncio.sleep(SEND_SECONDS)


def kill_rounds(rounds: int, folder: Path, models: Models, batch: Sequence[BatchRow]) -> Table:
    """Each bot is forked with the models loaded, so that a round takes seconds."""
    folder.mkdir()
    rng, journal, damaged = random.Random(0), Journal(folder), 0
    fork = multiprocessing.get_context("fork")
    for number in range(rounds):
        claims = batch[: NEW_CLAIMS * (number + 1)]
        bot = fork.Process(target=_run, args=(number, folder, models, claims))
        bot.start()
        time.sleep(rng.uniform(0.05, LIFE_SECONDS))
        died_early = not bot.is_alive()
        bot.kill()
        bot.join()
        damaged += died_early or bool(asyncio.run(_integrity(folder)))
    cards = asyncio.run(_finish(rounds, folder, models, batch))
    return _audit(rounds, damaged, journal, cards)


def _run(*arguments: Any) -> None:
    asyncio.run(_serve(*arguments))


async def _serve(number: int, folder: Path, models: Models, batch: Sequence[BatchRow]) -> None:
    rng, journal = random.Random(number), Journal(folder)
    follower = partial(Follower, journal)
    async with running(folder, models, batch, follower, ahead=number * ROUND) as rig:
        for n in count():
            asked = request(f"{number}-{n}", rng.choice(batch[-5:]).claim.text, rng.randrange(10))
            with suppress(Busy):
                await rig.court.submit(asked)
                journal.write("accepted", key=asked.key)
            await asyncio.sleep(rng.expovariate(5))


async def _integrity(folder: Path) -> list[str]:
    """On a copy, so that the next bot is the one to recover from the kill."""
    with TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        db = await Database.open(Path(copy, "claimcourt.db"))
        try:
            return await db.problems()
        finally:
            await db.close()


async def _finish(
    rounds: int, folder: Path, models: Models, batch: Sequence[BatchRow]
) -> list[Card]:
    """One last start, which is left alone until every step has come due."""
    follower = partial(Follower, Journal(folder))
    async with running(folder, models, batch, follower, ahead=rounds * ROUND) as rig:
        for hours in (0, 2, 24):
            rig.clock.ahead += dt.timedelta(hours=hours)
            await rig.court.sweep()
            await rig.court.drain()
        return [card async for card in archive.export(rig.court.db)]


def _audit(rounds: int, damaged: int, journal: Journal, cards: Sequence[Card]) -> Table:
    sends = defaultdict(list)
    for entry in journal.read("sent"):
        sends[entry["what"]].append(entry)
    answers = [f"answer {entry['key']}" for entry in journal.read("accepted")]
    followed = {entry["card"]: entry["time"] for entry in reversed(journal.read("followed"))}
    updates = [
        _look(card, look.time)
        for card in cards
        for look in card.timeline[1:]
        if look.time.timestamp() > followed.get(card.id, float("inf"))
    ]
    notes = Counter(note for _, note in {(e["key"], e["note"]) for e in journal.read("cardless")})
    unfinished = sum(bool(card.next_look) or len(card.timeline) < 2 for card in cards)
    repeats = Counter(
        again["nonce"] == first["nonce"] and again["retried"]
        for first, *later in sends.values()
        for again in later
    )

    def row(name: str, total: int, lost: int) -> list[str]:
        return [name, str(total), str(lost), "met" if total and not lost else "MISSED"]

    return Table(
        f"{rounds} rounds of kill -9",
        ["Promise", "Cases", "Broken", "Target of 0"],
        [
            row("The bot starts, and the database passes its integrity check", rounds, damaged),
            row("An accepted request is answered", len(answers), len({*answers} - {*sends})),
            row("Its answer is not an apology for a failure", len(answers), notes[FAILED]),
            row("A check gets its later steps", len(cards), unfinished),
            row("A follower hears of each step", len(updates), len({*updates} - {*sends})),
            row("Nothing is sent again under a new nonce", len(sends), repeats[False]),
        ],
        f"Sent again under the same nonce, marked as a retry: {repeats[True]}. Each was killed "
        "between the platform's taking it and the bot's recording that. "
        f"Answers with no card: {dict(notes)}.",
    )


def _look(card: Card, time: dt.datetime) -> str:
    return f"update {card.id} {time:%F %T.%f}"
