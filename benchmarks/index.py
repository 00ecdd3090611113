"""Look-up time, matching included, with PolitiFact's rulings and with ten times as many.

    python -m benchmarks.index ../shared/data

The larger index is padded with splices of two real statements. Their vectors are the mean of the
two, so that building it embeds nothing more, and they crowd the real ones as new rulings would.
"""

import argparse
import asyncio
import random
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.memory import megabytes
from bot.evidence.known import KnownClaims
from pipeline.exfake.statements import gist
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.training import checkthat, perturbations
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Claim, Evidence, FactCheck, Relation
from storage.database import Database


async def build(path: Path, checks: list[FactCheck], times: int, models: Models) -> None:
    spliced = {}

    async def embed(texts):
        return np.array([spliced[t] if t in spliced else models.embed([t])[0] for t in texts])

    vectors, rng = models.embed([gist(check.statement) for check in checks]), random.Random(0)
    db = await Database.open(path)
    known = KnownClaims(db, embed)
    await known.add(checks)
    await known.open()
    for copy in range(1, times):
        padding = []
        spliced.clear()
        for index, check in enumerate(checks):
            other = rng.randrange(len(checks))
            first, second = check.statement.split(), checks[other].statement.split()
            statement = " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
            mean = vectors[index] + vectors[other]
            spliced[gist(statement)] = mean / np.linalg.norm(mean)
            title = rng.choice(checks).title
            padding.append(
                replace(check, url=f"{check.url}{copy}", statement=statement, title=title)
            )
        await known.add(padding)
    await db.close()


async def measure(path: Path, claims: list[str]) -> list[str | float]:
    models = Models()
    models.warm()

    async def embed(texts):
        return models.embed(texts)

    db, computed, began = await Database.open(path), models.computed, time.perf_counter()
    known = KnownClaims(db, embed)
    await known.open()
    opening, embedded = time.perf_counter() - began, models.computed - computed
    searches, totals, ruled = [], [], 0
    for claim in claims:
        began = time.perf_counter()
        checks = await known.nearest(claim)
        searches.append(time.perf_counter() - began)
        ruled += judge(Claim(claim), Evidence(checks=checks), NEUTRAL, models).ruling is not None
        totals.append(time.perf_counter() - began)
    count = await known.count()
    await db.close()
    milliseconds = [f"{1000 * median(times):.0f}" for times in (searches, totals)]
    return [f"{count:,}", opening, str(embedded), *milliseconds, ruled / len(claims)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, help="use only this many rulings")
    parser.add_argument("--claims", type=int, default=100)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the rulings' embeddings")
    options = parser.parse_args()
    checks = list(checkthat.politifact(options.data).values())[: options.rows]
    # Reworded claims, because a word-for-word repeat needs neither reranker nor NLI.
    pairs = perturbations.from_statements(checks, options.claims // 10 + 1, seed=2)
    claims = [pair.claim for pair in pairs if pair.relation is Relation.SAME][: options.claims]
    with TemporaryDirectory() as folder:
        paths = {times: Path(folder) / f"{times}.db" for times in (1, 10)}
        builder = Models(cache=options.cache or Path(folder) / "cache")
        for times, path in paths.items():
            asyncio.run(build(path, checks, times, builder))
        # A fresh process for each, as after a restart, so that its peak memory is its own.
        rows = []
        for path in paths.values():
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                rows.append(pool.submit(measured, path, claims).result())
    columns = ["Rulings", "Start, s", "Embedded at start", "Search, ms", "With matching, ms"]
    ratio = f"Ten times the index is {int(rows[1][4]) / int(rows[0][4]):.2f} times as slow."
    print(Table("Median look-up", [*columns, "Ruled", "Peak memory, MB"], rows, ratio))


def measured(path: Path, claims: list[str]) -> list[str | float]:
    return [*asyncio.run(measure(path, claims)), str(megabytes("VmHWM"))]


if __name__ == "__main__":
    main()
