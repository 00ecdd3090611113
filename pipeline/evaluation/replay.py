"""The paper's four metrics for each module at each step, beside the paper's literal rules."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from pipeline.evaluation.matching import PAPER_COSINE
from pipeline.evaluation.source import METRICS, metrics
from pipeline.evaluation.table import Table
from pipeline.exfake.statements import gist
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.training import replay
from pipeline.training.replay import Hearing, Lookups
from pipeline.types import NEUTRAL, Verdict

_MODULES = ("Ex-Fact", "Ex-Source", "Ex-Entity", "Ex-Decision")
_POINTS = np.array([100, 50, 0])
"""For entailment, neither and contradiction."""
_READ = 3


def tables(data: Path, models: Models, lookups: Lookups) -> list[Table]:
    hearings = replay.hearings(replay.events(data, lookups), data, models, lookups)
    fitting = [h for h in hearings if h.event.training and h.step == "24 h"]
    neuron = LogisticRegression().fit(
        [_literal(hearing, models) for hearing in fitting],
        [hearing.event.rating.verdict is not Verdict.FALSE for hearing in fitting],
    )
    reported = [hearing for hearing in hearings if not hearing.event.training]
    return [
        _table(corpus, [h for h in reported if h.event.corpus == corpus], neuron, models)
        for corpus in (replay.STATEMENTS, replay.STORIES)
    ]


def _table(
    corpus: str, hearings: Sequence[Hearing], neuron: LogisticRegression, models: Models
) -> Table:
    rows: dict[tuple[int, str], list[str | float]] = {}
    for step in replay.STEPS:
        heard = [hearing for hearing in hearings if hearing.step == step]
        ratings = [hearing.event.rating for hearing in heard]
        ours = np.array([_claimcourt(hearing, models) for hearing in heard])
        literal = np.array([_literal(hearing, models) for hearing in heard])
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
        f"Replay of {len(hearings) // len(replay.STEPS)} {corpus}",
        ["Module", "Step", "Not 50", "Of those, right", *METRICS, "Macro-F1, paper's rule"],
        [rows[key] for key in sorted(rows, key=lambda key: key[0])],
        "Half True or better (or real) against the rest. A module with nothing to go on scores "
        "50, which Table I puts on the false side. There are no web reports in the replay.",
    )


def _claimcourt(hearing: Hearing, models: Models) -> list[float]:
    scores, event = replay.scores(hearing, models), hearing.event
    judgement = judge(event.claim, hearing.evidence, event.legitimacy, models)
    return [scores.fact, scores.source, scores.entity, judgement.confidence]


def _literal(hearing: Hearing, models: Models) -> list[float]:
    """A, B and C as the paper has them. An article is its headline and the rated statement."""
    claim, evidence = gist(hearing.event.claim.text), hearing.evidence
    articles = {
        gist(check.statement): gist(f"{check.title or ''}. {check.statement}")
        for check in evidence.checks
    }
    posts = {gist(post.text): gist(post.text) for post in evidence.posts}
    fact, entity = (_points(claim, texts, models) for texts in (articles, posts))
    return [fact, hearing.event.legitimacy, entity]


def _points(claim: str, texts: dict[str, str], models: Models) -> float:
    """`texts` gives what NLI reads for each text that is compared."""
    cosines = models.embed(list(texts)) @ models.embed([claim])[0]
    ordered = sorted(zip(cosines.tolist(), texts.values(), strict=True), reverse=True)
    similar = [(text, claim) for cosine, text in ordered[:_READ] if cosine >= PAPER_COSINE]
    if not similar:
        return NEUTRAL
    return float(_POINTS[models.read(similar).probabilities.argmax(axis=1)].mean())
