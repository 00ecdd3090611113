"""ExFake's training and evaluation, run through the searches that the bot itself makes."""

import asyncio
import datetime as dt
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from tqdm import tqdm

from bot.court.checker import Checker
from bot.court.intake import Intake
from bot.court.types import utc_now
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from bot.files.sayings import read_sayings
from bot.settings import Settings
from bot.workers.local import LocalWorkers
from pipeline.claims.finder import find_claims
from pipeline.claims.links import LINK
from pipeline.evaluation.matching import tables as matching_tables
from pipeline.evaluation.replay import tables as replay_tables
from pipeline.evaluation.rewordings import Answer, across_languages, reworded
from pipeline.evaluation.sayings import table as sayings_table
from pipeline.evaluation.source import tables as source_tables
from pipeline.exfake.linking import post_search
from pipeline.exfake.meanings import meanings
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.training import decision, sayings
from pipeline.training.matching import train as train_matcher
from pipeline.training.replay import Lookups, rows
from pipeline.training.table import Table
from pipeline.types import (
    NEUTRAL,
    Account,
    Claim,
    FactCheck,
    Judgement,
    Post,
    Rating,
    Scores,
    Verdict,
)
from storage.database import Database
from storage.posts import Posts

_Result = TypeVar("_Result")
_POSTS = 20


def train(data: Path, out: Path, models: Models) -> None:
    train_matcher(data, out, models, lookups(models).checks)


def replay_rows(data: Path, models: Models) -> list[tuple[Scores, Rating]]:
    return rows(data, models, lookups(models))


def train_entity(file: Path, data: Path, out: Path, models: Models) -> float:
    found = sayings.looked_up(read_sayings(file, sayings.FITTING), data, models, lookups(models))
    return decision.train_entity(sayings.rows(found, models), out)


def entity(file: Path, data: Path, models: Models) -> Table:
    found = sayings.looked_up(read_sayings(file, sayings.HELD_OUT), data, models, lookups(models))
    return sayings_table(found, models)


def matching(data: Path, models: Models) -> list[Table]:
    return [
        reworded(data, answering(models)),
        across_languages(data, answering(models)),
        *matching_tables(data, models, lookups(models).checks),
    ]


def source(data: Path, models: Models) -> list[Table]:
    return source_tables(data, models, lookups(models))


def replay(data: Path, models: Models) -> list[Table]:
    return replay_tables(data, models, lookups(models))


def lookups(models: Models) -> Lookups:
    async def embed(texts: Sequence[str]) -> Floats:
        return meanings(texts, models)

    async def checks(
        db: Database, stored: Sequence[FactCheck], asked: Sequence[tuple[str, dt.date | None]]
    ) -> list[tuple[FactCheck, ...]]:
        known = KnownClaims(db, embed)
        await known.add(stored)
        return [await known.nearest(text, as_of) for text, as_of in asked]

    async def legitimacy(
        db: Database, stored: Sequence[FactCheck], asked: Sequence[tuple[str, dt.date, str | None]]
    ) -> list[float]:
        known = KnownClaims(db, embed)
        await known.add(stored)
        return [await known.legitimacy(*question) for question in asked]

    async def posts(
        db: Database,
        stored: Sequence[Post],
        asked: Sequence[tuple[str, Sequence[Account], dt.datetime]],
    ) -> list[tuple[Post, ...]]:
        await Posts(db).add(stored)
        return [
            await Posts(db).about(*post_search(text, accounts), until, _POSTS)
            for text, accounts, until in asked
        ]

    return Lookups(
        partial(_in_scratch, checks), partial(_in_scratch, posts), partial(_in_scratch, legitimacy)
    )


def answering(models: Models) -> Answer:
    async def answers(
        db: Database, stored: Sequence[FactCheck], messages: Sequence[Claim]
    ) -> list[Judgement]:
        workers = LocalWorkers(models)
        known = KnownClaims(db, partial(workers.run, meanings))
        await known.add(stored)
        gatherer = Gatherer(
            Settings().sources, db, run=workers.run, clock=utc_now, watch=dt.timedelta()
        )
        checker = Checker(known, gatherer, workers)
        intake = Intake(db, known, gatherer, checker, workers)

        async def answer(said: Claim) -> Judgement:
            # With no link to follow and no question to research, the index alone is asked.
            found = await workers.run(find_claims, LINK.sub("", said.text), "")
            parsed = await intake.asserted(found, said, None, None)
            if not parsed.assertions:
                return Judgement(said.text, Verdict.UNVERIFIED, matches=parsed.nearest)
            subject = await checker.subject(parsed.assertions[0].claim, NEUTRAL)
            return (await checker.by_rulings(subject)).judgement

        try:
            return [await answer(said) for said in tqdm(messages, disable=None)]
        finally:
            await gatherer.close()
            await workers.close()

    return partial(_in_scratch, answers)


def _in_scratch(work: Callable[..., Awaitable[_Result]], *args: object) -> _Result:
    async def run(folder: str) -> _Result:
        db = await Database.open(Path(folder) / "scratch.db")
        try:
            return await work(db, *args)
        finally:
            await db.close()

    with TemporaryDirectory() as folder:
        return asyncio.run(run(folder))
