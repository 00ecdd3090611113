"""The rationale writers compared on a sample: speed, what the guard drops, and the verdict."""

import random
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from tqdm import tqdm

from pipeline.defense.estimate import estimate
from pipeline.defense.prose import briefs, sentences, supported, with_prose
from pipeline.defense.writers import Brief, Messages
from pipeline.evaluation.verdicts import Results
from pipeline.models import Models
from pipeline.training.corpora import Example
from pipeline.training.metrics import coded, macro_f1, with_interval
from pipeline.training.table import Table
from pipeline.types import Judgement, Report, Verdict

Write = Callable[[Brief], str]
Ask = Callable[[Messages], str]

SCALES = {
    "Misleadingness": "How much does it mislead about the real label? 1 not at all, 5 greatly.",
    "Informativeness": "How much background and context does it add? 1 none, 5 a great deal.",
    "Soundness": "How valid and logical is it? 1 not at all, 5 entirely.",
    "Readability": "How grammatical and easy to follow is it? 1 poor, 5 excellent.",
}


def sampled(results: Results, size: int) -> Results:
    """Rated claims that have something to cite."""
    pairs = zip(results.examples, results.judgements, strict=True)
    usable = [(e, j) for e, j in pairs if e.rating and briefs(j)]
    chosen = random.Random(0).sample(usable, min(size, len(usable)))
    return Results([e for e, _ in chosen], [j for _, j in chosen])


def compare(
    sample: Results, writers: Mapping[str, Write], grader: Ask | None, models: Models
) -> Table:
    rows = []
    for name, write in writers.items():
        kept, seconds, reworded = [], [], []
        for judgement in tqdm(sample.judgements, name, disable=None):
            texts = []
            for brief in briefs(judgement):
                start = time.perf_counter()
                texts.append(write(brief))
                seconds.append(time.perf_counter() - start)
                written = sentences(texts[-1], models)
                kept += [len(supported([s], brief.evidence, models)) for s in written]
            reworded.append(with_prose(judgement, briefs(judgement), texts, models))
        # Quotes are shown as they are: the guard is for what a model wrote.
        dropped = "" if name == "quoted" else with_interval(np.mean, 1 - np.array(kept or [0]))
        row: list[str | float] = [name, fmean(seconds), dropped]
        row += [_verdicts(sample, write, labelled, models) for labelled in (True, False)]
        if grader:
            shown = sample.judgements if name == "quoted" else reworded
            row += [
                _graded(sample.examples, shown, question, grader) for question in SCALES.values()
            ]
        rows.append(row)
    columns = ["Writer", "Seconds a side", "Sentences dropped", "Macro-F1", "… without prior label"]
    note = f"{len(sample.examples)} dev claims."
    if grader:
        columns, note = [*columns, *SCALES], f"{note} The four scales are model-labelled."
    return Table("Rationale writers", columns, rows, note)


def _verdicts(sample: Results, write: Write, labelled: bool, models: Models) -> str:
    """Macro-F1 when the judge reads this writer's rationales in place of the quotes."""
    guesses = []
    for judgement in sample.judgements:
        written = [
            Report(
                write(b if labelled else replace(b, label=Verdict.UNVERIFIED)), b.evidence[0].url
            )
            for b in briefs(judgement)
        ]
        guesses.append(estimate(judgement.claim, written, models).probabilities.best)
    gold = coded([example.verdict for example in sample.examples])
    return with_interval(macro_f1, gold, coded(guesses))


def _graded(
    examples: Sequence[Example], judgements: Sequence[Judgement], question: str, ask: Ask
) -> str:
    marks = []
    for example, j in zip(examples, judgements, strict=True):
        true, false = ([line.text for line in side] for side in (j.whats_true, j.whats_false))
        shown = (
            f"Claim: {j.claim!r}\nReal label: {example.verdict}\n"
            f"Explanation. What's true: {true!r} What's false: {false!r}\n\n"
            f"Rate the explanation. {question} Answer with one digit."
        )
        if mark := re.search(r"\b[1-5]\b", ask([{"role": "user", "content": shown}])):
            marks.append(int(mark[0]))
    return f"{fmean(marks):.2f} ({len(marks)} marked)" if marks else "no usable marks"
