"""The rationale writers compared on a sample: speed, what the guard drops, and the verdict."""

import random
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from tqdm import tqdm

from pipeline.defense.prose import briefs, sentences, supported, with_prose
from pipeline.defense.writers import Brief, Messages
from pipeline.evaluation.metrics import macro_f1, with_interval
from pipeline.evaluation.table import Table
from pipeline.evaluation.verdicts import Results, coded
from pipeline.models import Models
from pipeline.retired.defense.casefile import open_case
from pipeline.retired.defense.estimate import trained
from pipeline.retired.defense.rationale import competing, rank
from pipeline.retired.defense.signals import signals
from pipeline.retired.defense.views import views
from pipeline.training.corpora import Example
from pipeline.types import Judgement, Verdict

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
    """Macro-F1 when the classifier reads this writer's rationales in place of the quotes."""
    extractor, bench = trained(models.weights)
    guesses = []
    for example, judgement in zip(sample.examples, sample.judgements, strict=True):
        case = open_case(judgement.claim, example.reports, models)
        found = signals(case, case.whole)
        texts = []
        chosen = competing(rank(case, found, extractor))
        for label, side in zip((Verdict.FALSE, Verdict.TRUE), chosen, strict=True):
            brief = Brief(case.claim, label, tuple(case.passages[i].line for i in side))
            brief = brief if labelled else replace(brief, label=Verdict.UNVERIFIED)
            texts.append(write(brief) if side else "")
        guesses.append(bench.hear(views(case, found, (texts[0], texts[1]), models)).best)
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
