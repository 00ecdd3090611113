"""The same dev claims, one at a time and warm, through the product and through the plain way.

    python -m benchmarks.speed ../shared/data

The plain way is DeBERTa-v3-base NLI in fp32 PyTorch over every snippet. The product is the whole
of `Court.check`, with PolitiFact's rulings in its index. The untuned judge is the same code on the
libraries' own fp32 forward passes. Each runs in a process of its own, so its memory is its own.
"""

import argparse
import asyncio
import os
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.index import build
from benchmarks.memory import megabytes
from bot.court.factory import open_court
from bot.settings import Settings
from pipeline.models import NLI, Models
from pipeline.training import checkthat, perturbations
from pipeline.training.corpora import Example, batch_rows
from pipeline.training.metrics import coded, macro_f1
from pipeline.training.table import Table
from pipeline.types import Basis, Claim, Judgement, Relation


@dataclass
class Run:
    seconds: list[float] = field(default_factory=list)
    judgements: list[Judgement] = field(default_factory=list)
    stages: Counter[str] = field(default_factory=Counter)
    peak: int = 0


def plain(examples: list[Example]) -> Run:
    tokenizer = AutoTokenizer.from_pretrained(NLI)
    model = AutoModelForSequenceClassification.from_pretrained(NLI, dtype=torch.float32)
    run = Run()
    for example in [examples[-1], *examples]:
        began, texts = time.perf_counter(), [report.text for report in example.reports]
        batch = tokenizer(texts, [example.claim.text] * len(texts), padding=True, truncation=True)
        with torch.inference_mode():
            model(**batch.convert_to_tensors("pt"))
        run.seconds.append(time.perf_counter() - began)
    return Run(run.seconds[1:], peak=megabytes("VmHWM"))


def product(examples: list[Example], exact: bool) -> Run:
    """The first example only warms up."""
    run, models = Run(), Models(exact=exact)

    def timed(name: str):
        method = getattr(models, name)

        def call(*args):
            began = time.perf_counter()
            result = method(*args)
            run.stages[name] += time.perf_counter() - began
            return result

        return call

    async def check_all() -> None:
        async with open_court(Settings(), models) as court:
            await court.workers.warm()
            await court.check(examples[0].claim.text, reports=examples[0].reports)
            for name in ("read", "embed", "rerank"):
                setattr(models, name, timed(name))
            for example in examples[1:]:
                began = time.perf_counter()
                outcome = await court.check(example.claim.text, reports=example.reports)
                run.seconds.append(time.perf_counter() - began)
                run.judgements.append(outcome.judgements[0])

    asyncio.run(check_all())
    run.peak = megabytes("VmHWM")
    return run


def apart(function, *args) -> Run:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--claims", type=int, default=60)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the rulings' embeddings")
    options = parser.parse_args()
    dev = [e for e in batch_rows(options.data / "multifc/snopes-dev.jsonl") if e.reports]
    warm, *new = random.Random(0).sample(dev, options.claims + 1)
    checks = list(checkthat.politifact(options.data).values())
    pairs = perturbations.from_statements(checks, options.claims // 4 + 1, seed=2)
    reworded = [Example("", Claim(p.claim), (), None) for p in pairs if p.relation is Relation.SAME]
    with TemporaryDirectory() as folder:
        os.environ.update(CLAIMCOURT_DATA_DIR=folder, CLAIMCOURT_NO_WEB="1")
        builder = Models(cache=options.cache or Path(folder) / "cache")
        asyncio.run(build(Settings().storage.database, checks, 1, builder))
        baseline = apart(plain, new)
        untuned, tuned = (apart(product, [warm, *new], exact) for exact in (True, False))
        known = apart(product, [warm, *reworded[: options.claims]], False)
    matched = zip(known.seconds, known.judgements, strict=True)
    ruled = [seconds for seconds, judgement in matched if judgement.basis is Basis.FACT_CHECK]

    def row(name: str, seconds: list[float], run: Run) -> list[str]:
        ratio = median(baseline.seconds) / median(seconds)
        stages = [run.stages[stage] for stage in ("read", "embed", "rerank")]
        means = [
            f"{1000 * s / len(run.seconds):.0f}" for s in (*stages, sum(run.seconds) - sum(stages))
        ]
        middle = f"{1000 * median(seconds):.0f}"
        return [name, middle, f"{ratio:.1f}×", *(means if run.stages else [""] * 4), str(run.peak)]

    gold = coded([example.verdict for example in new])
    guesses = [coded([j.probabilities.best for j in run.judgements]) for run in (untuned, tuned)]
    same = sum(
        a.verdict is b.verdict for a, b in zip(untuned.judgements, tuned.judgements, strict=True)
    )
    note = (
        f"Stages are means in ms. Macro-F1 on these {len(new)} claims is "
        f"{macro_f1(gold, guesses[0]):.3f} untuned and {macro_f1(gold, guesses[1]):.3f} as shipped;"
        f" {same} verdicts and {(guesses[0] == guesses[1]).sum()} best guesses are the same."
    )
    rows = [
        row("The plain way", baseline.seconds, baseline),
        row("New claim, untuned judge", untuned.seconds, untuned),
        row("New claim", tuned.seconds, tuned),
        row(f"Reworded ruling ({len(ruled)} claims)", ruled, known),
    ]
    columns = ["", "Median, ms", "Speed-up", "NLI", "Embed", "Rerank", "Rest", "Peak memory, MB"]
    print(Table("Speed", columns, rows, note))


if __name__ == "__main__":
    main()
