"""The product against `tools/plain_reader.py`, on the same claims, one at a time. Linux only.

    python -m benchmarks.speed ../shared/data

The product is the whole of `Court.check`, with PolitiFact's rulings in its index. Each side runs in
a process of its own. Times are means, as the plain reader reports them.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.index import build
from benchmarks.memory import megabytes
from bot.court.factory import open_court
from bot.settings import Settings
from pipeline.models import Models
from pipeline.training import checkthat, splits
from pipeline.training.corpora import Example, example
from pipeline.training.splits import Row
from pipeline.training.table import Table
from pipeline.types import Basis, Claim

SETS = {
    "MultiFC": "multifc/snopes-dev.jsonl",
    "Factcheck-Bench": "everyday/factcheck-bench-dev.jsonl",
}
COLD_STARTS = 5
_LIBRARIES = "import sentence_transformers, spacy"


@dataclass
class Timed:
    seconds: float
    ruled: bool = False


def plain(tools: Path, sets: dict[str, list[Row]]) -> dict[str, list[Timed]]:
    sys.path.append(str(tools))
    reader = import_module("plain_reader")
    models = reader.load(reader.RERANKER), reader.load(reader.NLI)

    def timed(row: Row) -> Timed:
        began = time.perf_counter()
        reader.verdict(reader.scorecard.blind(row), *models)
        return Timed(time.perf_counter() - began)

    return {name: list(map(timed, rows)) for name, rows in sets.items()}


def product(sets: dict[str, list[Example]]) -> tuple[dict[str, list[Timed]], int]:
    async def check_all() -> dict[str, list[Timed]]:
        async with open_court(Settings()) as court:
            await court.workers.warm()

            async def timed(each: Example) -> Timed:
                began = time.perf_counter()
                outcome = await court.check(each.claim.text, reports=each.reports, main_only=True)
                ruled = outcome.judgements[0].basis is Basis.FACT_CHECK
                return Timed(time.perf_counter() - began, ruled)

            return {name: [await timed(each) for each in found] for name, found in sets.items()}

    return asyncio.run(check_all()), megabytes("VmHWM")


def apart(function, *args):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def cold(*commands: list[str | Path]) -> list[float]:
    """The median time of each, taking turns."""

    def seconds(command: list[str | Path]) -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        return time.perf_counter() - began

    rounds = [[seconds(command) for command in commands] for _ in range(COLD_STARTS)]
    return [median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--claims", type=int, default=15, help="from each set")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the rulings' embeddings")
    options = parser.parse_args()
    data, count, draw = options.data, options.claims, random.Random(0)
    pools = {n: [r for r in splits.rows(data / path) if r["reports"]] for n, path in SETS.items()}
    rows = {name: draw.sample(pool, count) for name, pool in pools.items()}
    rows = {"warm-up": splits.multifc(data, splits.Use.READER)[:1]} | rows
    checks = checkthat.politifact(data)
    statements = {check.url: check.statement for check in checks.values()}
    known = draw.sample(splits.rows(data / "rewordings/dev.jsonl"), 2 * count)
    others = [example(row) for row in pools["MultiFC"] if row not in rows["MultiFC"]]
    heaped = [
        replace(own, reports=sum((each.reports for each in draw.sample(others, 9)), own.reports))
        for own in map(example, rows["MultiFC"])
    ]
    asked = {name: list(map(example, found)) for name, found in rows.items()} | {
        "word for word": [_bare(statements[row["url"]]) for row in known[:count]],
        "reworded": [_bare(row["same"]) for row in known[count:]],
    }
    with TemporaryDirectory() as folder:
        os.environ.update(CLAIMCOURT_DATA_DIR=folder, CLAIMCOURT_NO_WEB="1")
        builder = Models(cache=options.cache or Path(folder) / "cache")
        builder.prepare()
        asyncio.run(build(Settings().storage.database, list(checks.values()), 1, builder))
        theirs = apart(plain, data.parent / "tools", rows)
        ours, our_peak = apart(product, asked)
        # In another process, so that nothing is answered from the models' memory.
        ours |= apart(product, {"warm-up": asked["warm-up"], "heaped": heaped})[0]
        batch = Path(folder, "claim.jsonl")
        batch.write_text(json.dumps(rows["MultiFC"][0]))
        check = ["-m", "bot", "check"]
        imports, bare, evidenced = cold(
            ["-c", _LIBRARIES], [*check, known[0]["same"]], [*check, "--batch", batch]
        )
    baseline = _mean([each for name in SETS for each in theirs[name]])
    table = [
        _against(f"New claim, {name}", _mean(ours[name]), _mean(theirs[name])) for name in SETS
    ]
    for name in ("word for word", "reworded"):
        ruled = [each for each in ours[name] if each.ruled]
        table.append(_against(f"Known claim, {name} ({len(ruled)})", _mean(ruled), baseline))
    table += [
        _against("Ten times the evidence, and once", _mean(ours["heaped"]), _mean(ours["MultiFC"])),
        _against(f"Cold `check` of a reworded ruling, and `{_LIBRARIES}`", bare, imports),
        _against("Cold `check` of a MultiFC claim, and the same", evidenced, imports),
    ]
    note = f"Peak memory: {our_peak:,} MB."
    print(Table("Speed", ["", "Seconds", "Against", "Share", "Speed-up"], table, note))


def _bare(text: str) -> Example:
    return Example("", Claim(text), (), None)


def _mean(found: list[Timed]) -> float:
    return fmean(each.seconds for each in found)


def _against(name: str, ours: float, theirs: float) -> list[str]:
    return [name, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}", f"{theirs / ours:.1f}×"]


if __name__ == "__main__":
    main()
