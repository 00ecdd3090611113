"""The same dev claims, one at a time and warm, through the product and through the plain way.

    python -m benchmarks.speed ../shared/data

The plain way reranks the 20 sentences that share most words with the claim, then has the untuned
large NLI model read the best four, alone and joined, in fp32 PyTorch. The product is the whole of
`Court.check`, with PolitiFact's rulings in its index. Each runs in a process of its own, so its
memory is its own.
"""

import argparse
import asyncio
import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch
from transformers import AutoModelForSequenceClassification

from benchmarks.index import build
from benchmarks.memory import megabytes
from bot.court.factory import open_court
from bot.settings import Settings
from pipeline.models import READER, RERANKER, Models
from pipeline.models.encoders import fetched, with_tokenizer
from pipeline.training import checkthat, perturbations
from pipeline.training.corpora import Example, batch_rows
from pipeline.training.table import Table
from pipeline.types import Basis, Claim, Judgement, Relation

STAGES = ("stances", "read", "embed", "rerank")


@dataclass
class Run:
    seconds: list[float] = field(default_factory=list)
    judgements: list[Judgement] = field(default_factory=list)
    stages: Counter[str] = field(default_factory=Counter)
    peak: int = 0


def plain(examples: list[Example]) -> Run:
    """The first example only warms up."""
    loaded = {
        name: fetched(with_tokenizer(AutoModelForSequenceClassification), name)
        for name in (RERANKER, READER)
    }

    @torch.inference_mode()
    def logits(name: str, pairs: list[tuple[str, str]]) -> torch.Tensor:
        tokenizer, model = loaded[name]
        batch = tokenizer(pairs, padding=True, truncation=True, max_length=320, return_tensors="pt")
        return model.float()(**batch).logits

    run = Run()
    for example in examples:
        began, claim = time.perf_counter(), example.claim.text
        texts = [
            f"{report.title or ''}: {sentence}"
            for report in example.reports
            for sentence in re.split(r"(?<=[.!?]) (?=[A-Z])|\n", report.text)
        ]
        texts = sorted(texts, key=lambda t: -len(set(t.split()) & set(claim.split())))[:20]
        ranked = logits(RERANKER, [(claim, text) for text in texts])[:, 0].argsort(descending=True)
        best = [texts[index] for index in ranked[:4]]
        logits(READER, [(text, claim) for text in best])
        logits(READER, [(" ".join(best), claim)])
        run.seconds.append(time.perf_counter() - began)
    return Run(run.seconds[1:], peak=megabytes("VmHWM"))


def product(examples: list[Example], bf16: bool) -> Run:
    """The first example only warms up."""
    if not bf16:
        torch.cpu.get_capabilities = dict
    run, models = Run(), Models()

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
            for name in STAGES:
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
    parser.add_argument("--claims", type=int, default=20)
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
        baseline = apart(plain, [warm, *new])
        full, fast = (apart(product, [warm, *new], bf16) for bf16 in (False, True))
        known = apart(product, [warm, *reworded[: options.claims]], True)
    matched = zip(known.seconds, known.judgements, strict=True)
    ruled = [seconds for seconds, judgement in matched if judgement.basis is Basis.FACT_CHECK]

    def row(name: str, seconds: list[float], run: Run) -> list[str]:
        ratio = median(baseline.seconds) / median(seconds)
        stages = [run.stages[stage] for stage in STAGES]
        means = [
            f"{1000 * s / len(run.seconds):.0f}" for s in (*stages, sum(run.seconds) - sum(stages))
        ]
        middle = f"{1000 * median(seconds):.0f}"
        return [name, middle, f"{ratio:.1f}×", *(means if run.stages else [""] * 5), str(run.peak)]

    pairs = zip(full.judgements, fast.judgements, strict=True)
    same = sum(one.verdict is other.verdict for one, other in pairs)
    note = f"Stages are means in ms. {same} of {len(new)} verdicts are the same without bf16."
    rows = [
        row("The plain way", baseline.seconds, baseline),
        row("New claim, without bf16", full.seconds, full),
        row("New claim", fast.seconds, fast),
        row(f"Reworded ruling ({len(ruled)} claims)", ruled, known),
    ]
    columns = [
        "",
        "Median, ms",
        "Speed-up",
        "Reader",
        "NLI",
        "Embed",
        "Rerank",
        "Rest",
        "Peak memory, MB",
    ]
    print(Table("Speed", columns, rows, note))


if __name__ == "__main__":
    main()
