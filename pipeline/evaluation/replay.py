"""The paper's four metrics for each module at each step, beside the paper's literal rules."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from pipeline.evaluation.matching import PAPER_COSINE
from pipeline.evaluation.source import METRICS, metrics
from pipeline.exfake.statements import gist
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.training import replay
from pipeline.training.replay import Lookups, Snapshot
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Verdict

_MODULES = ("Ex-Fact", "Ex-Source", "Ex-Entity", "Ex-Decision")
_POINTS = np.array([100, 50, 0])
"""For entailment, neither and contradiction."""
_READ = 3


def tables(data: Path, models: Models, lookups: Lookups) -> list[Table]:
    snapshots = replay.snapshots(replay.events(data, lookups), data, models, lookups)
    fitting = [s for s in snapshots if s.event.training and s.step == "24 h"]
    neuron = LogisticRegression().fit(
        [_literal(snapshot, models) for snapshot in fitting],
        [snapshot.event.rating.verdict is not Verdict.FALSE for snapshot in fitting],
    )
    reported = [snapshot for snapshot in snapshots if not snapshot.event.training]
    return [
        _table(corpus, [s for s in reported if s.event.corpus == corpus], neuron, models)
        for corpus in (replay.STATEMENTS, replay.STORIES)
    ]


def _table(
    corpus: str, snapshots: Sequence[Snapshot], neuron: LogisticRegression, models: Models
) -> Table:
    rows: dict[tuple[int, str], list[str | float]] = {}
    for step in replay.STEPS:
        at_step = [snapshot for snapshot in snapshots if snapshot.step == step]
        ratings = [snapshot.event.rating for snapshot in at_step]
        ours = np.array([_claimcourt(snapshot, models) for snapshot in at_step])
        literal = np.array([_literal(snapshot, models) for snapshot in at_step])
        literal = np.column_stack([literal, 100 * neuron.predict(literal)])
        for column, module in enumerate(_MODULES):
            leaning = [
                (score > NEUTRAL) == (rating.verdict is not Verdict.FALSE)
                for score, rating in zip(ours[:, column], ratings, strict=True)
                if score != NEUTRAL
            ]
            rows[column, step] = [
                *(module, step, str(len(leaning)), fmean(leaning) if leaning else "–"),
                *metrics(ratings, ours[:, column].tolist()),
                metrics(ratings, literal[:, column].tolist())[-1],
            ]
    return Table(
        f"Replay of {len(snapshots) // len(replay.STEPS)} {corpus}",
        ["Module", "Step", "Not 50", "Of those, right", *METRICS, "Macro-F1, paper's rule"],
        [rows[key] for key in sorted(rows, key=lambda key: key[0])],
        "Half True or better (or real) against the rest. A module with nothing to go on scores "
        "50, which Table I puts on the false side. There are no web reports in the replay.",
    )


def _claimcourt(snapshot: Snapshot, models: Models) -> list[float]:
    scores, event = replay.scores(snapshot, models), snapshot.event
    judgement = judge(event.claim, snapshot.evidence, event.legitimacy, models)
    return [scores.fact, scores.source, scores.entity, judgement.confidence]


def _literal(snapshot: Snapshot, models: Models) -> list[float]:
    """A, B and C as the paper has them. An article is its headline and the rated statement."""
    claim, evidence = gist(snapshot.event.claim.text), snapshot.evidence
    articles = {
        gist(check.statement): gist(f"{check.title or ''}. {check.statement}")
        for check in evidence.checks
    }
    posts = {gist(post.text): gist(post.text) for post in evidence.posts}
    fact, entity = (paper_points(claim, texts, models) for texts in (articles, posts))
    return [fact, snapshot.event.legitimacy, entity]


def paper_points(claim: str, texts: dict[str, str], models: Models) -> float:
    """`texts` gives what NLI reads for each text that is compared."""
    cosines = models.embed(list(texts)) @ models.embed([claim])[0]
    ordered = sorted(zip(cosines.tolist(), texts.values(), strict=True), reverse=True)
    similar = [(text, claim) for cosine, text in ordered[:_READ] if cosine >= PAPER_COSINE]
    if not similar:
        return NEUTRAL
    return float(_POINTS[models.read(similar).probabilities.argmax(axis=1)].mean())
