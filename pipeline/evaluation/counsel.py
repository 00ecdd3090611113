"""A language model's verdicts beside the built-in judge's, and the thresholds that suit it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from pipeline.counsel.reply import Reply
from pipeline.evaluation.scorecard import MEASURES
from pipeline.training.metrics import HALF, Codes, coded, with_interval
from pipeline.training.table import Table
from pipeline.types import CLASSES, Judgement, Verdict

MOST_SWAPPED = 0.04
_TRIED = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
Thresholds = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Trial:
    """One labelled claim, put to both readers."""

    label: Verdict
    built_in: Judgement
    advised: Judgement
    """What the bot would show, with the model."""
    reply: Reply | None = None
    failure: str | None = None

    @property
    def said(self) -> Verdict:
        """The model's own verdict, before any check."""
        return Verdict(self.reply.verdict) if self.reply else Verdict.UNVERIFIED

    def under(self, thresholds: Thresholds) -> "Trial":
        """As it would have gone with these thresholds, if they are higher than those it had."""
        sure = self.reply.chance if self.reply else 0
        unsure = self.said in CLASSES and sure < thresholds[CLASSES.index(self.said)]
        return replace(self, advised=self.built_in) if unsure else self


def comparison(trials: Sequence[Trial], model: str, used: Counter[str]) -> Table:
    gold = coded([trial.label for trial in trials])
    readers = {
        "Built-in judge": coded([trial.built_in.verdict for trial in trials]),
        f"With {model}": _verdicts(trials),
        "The model's word, unchecked": coded([trial.said for trial in trials]),
    }
    rows = [
        [name, *(with_interval(measure, gold, verdicts) for measure in MEASURES.values())]
        for name, verdicts in readers.items()
    ]
    proved = sum(bool(trial.advised.model and trial.advised.rating) for trial in trials)
    failures = Counter(trial.failure for trial in trials if trial.failure)
    notes = [
        f"Verdicts that the model proved: {proved:,}. Calls: {used['calls']:,}. "
        f"Replies from the cache: {used['recalled']:,}. Tokens for both: {used['tokens']:,}.",
        *(f"No use on {count:,}: {failure}" for failure, count in failures.most_common()),
    ]
    title = f"Labelled claims: {len(trials):,} (95% intervals)"
    return Table(title, ["Reader", *MEASURES], rows, "\n".join(notes))


def fitted(trials: Sequence[Trial]) -> Thresholds:
    """The most right verdicts less wrong ones, with as little as can be over `MOST_SWAPPED`.

    The trials must have been run with thresholds of 0. Of equals, the highest are taken.
    """
    gold = coded([trial.label for trial in trials])

    def worth(thresholds: Thresholds) -> tuple[float, int, float]:
        verdicts = _verdicts([trial.under(thresholds) for trial in trials])
        given = verdicts >= 0
        # Half True is never backwards, so it would otherwise pass for a way to swap less.
        excess = MEASURES["Swapped"](gold, np.where(verdicts == HALF, -1, verdicts)) - MOST_SWAPPED
        margin = int(np.where(verdicts == gold, 1, -1)[given].sum())
        return -max(excess, 0), margin, sum(thresholds)

    return max(product(_TRIED, _TRIED, _TRIED), key=worth)


def _verdicts(trials: Sequence[Trial]) -> Codes:
    return coded([trial.advised.verdict for trial in trials])
