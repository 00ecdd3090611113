"""Labelled claims put to the operator's language model, for `doctor` and `eval --file`."""

import asyncio
import time
from pathlib import Path

from tqdm import tqdm

from bot.court.counsel import Matter, Recall
from bot.court.protection import Protection
from bot.court.service import Court
from bot.evidence.dossier import abridged
from bot.evidence.probes import Probe
from bot.files.labelled import read_labelled
from pipeline.counsel.reply import Unanswered, Unusable
from pipeline.evaluation.counsel import Trial
from pipeline.evaluation.verdicts import main_claim
from pipeline.judge import judge
from pipeline.training.corpora import Example
from pipeline.types import NEUTRAL, Evidence, Judgement

DOZEN = Path(__file__).parent / "dozen.jsonl"
"""Model-written cases, about invented people and places."""
_ENOUGH = 9


async def tried(example: Example, court: Court, recall: Recall) -> Trial:
    """No ruling is looked up. Raises `Unanswered`, since that says nothing of how a model reads."""
    claim = await court.workers.run(main_claim, example.claim)
    if isinstance(claim, Judgement):
        return Trial(example.verdict, claim, claim)
    search = not (example.reports or await Protection(court.db, court.workers).covers(claim.text))
    reports = (await court.gatherer.reports(claim)).reports if search else example.reports
    evidence = Evidence(reports, preferred=court.settings.sources.prefer_sites)
    built_in = await court.workers.run(judge, claim, evidence, NEUTRAL)
    kept = await asyncio.to_thread(abridged, reports, claim.text)
    try:
        matter = Matter(claim, built_in, kept, search=search, recall=recall)
        advice = await court.counsel.advise(matter)
    except Unanswered:
        raise
    except Unusable as error:
        return Trial(example.verdict, built_in, built_in, failure=str(error))
    return Trial(example.verdict, built_in, advice.judgement, advice.reply)


async def examined(court: Court) -> Probe:
    """A case counts only if the model got it right, and not the built-in judge in its place."""
    name, started = court.counsel.terms.model, time.monotonic()
    cases = tqdm(list(read_labelled(DOZEN)), f"Asking {name}", leave=False, disable=None)
    try:
        trials = [await tried(example, court, Recall.NONE) for example in cases]
    except Unanswered as error:
        return Probe("language model", False, f"{name}: {error}")
    right = sum(
        bool(t.reply and t.advised.model) and t.said is t.advised.verdict is t.label for t in trials
    )
    wrong = sum(t.advised.verdict not in (t.label, t.built_in.verdict) for t in trials)
    each = (time.monotonic() - started) / len(trials), court.counsel.used["tokens"] / len(trials)
    found = (
        f"{name} got {right} of {len(trials)} cases right and made {wrong} wrong, "
        f"at {each[0]:.0f} s and {each[1]:,.0f} tokens each"
    )
    if right >= _ENOUGH and not wrong:
        return Probe("language model", True, found)
    failures = [f"{trial.failure} " for trial in trials if trial.failure]
    remedy = 'Use a stronger model, or set judge.reader = "built-in".'
    return Probe("language model", False, f"{found}. {''.join(failures[:1])}{remedy}")
