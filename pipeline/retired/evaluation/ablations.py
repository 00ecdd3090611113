"""L-Defense's Table 5 on two cores, and the majority bias of its Appendix A.

Each row retrains the paper's classifier, one head over the encoding of Eq. 12, on the same sample.
"""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm import tqdm

from pipeline.defense.extractor import Extractor
from pipeline.evaluation.verdicts import Results
from pipeline.models import Models, Readings
from pipeline.retired.defense.casefile import CaseFile, open_case
from pipeline.retired.defense.estimate import trained
from pipeline.retired.defense.rationale import competing, quoted, rank
from pipeline.retired.defense.signals import signals
from pipeline.retired.defense.views import defence, wording
from pipeline.retired.training.defense import web_examples
from pipeline.retired.training.extractor import fit_extractor
from pipeline.training.heads import bag_matrix
from pipeline.training.metrics import FALSE, HALF, TRUE, Codes, coded, macro_f1, with_interval
from pipeline.training.table import Table

SAMPLE = 600
_Choice = Callable[[CaseFile], tuple[list[int], list[int]]]


def ablations(data: Path, snopes: Results, politifact: Results, models: Models) -> Table:
    sets = web_examples(data)
    pool = [e for examples in sets.values() for e in examples if e.rating]
    cases = [open_case(e.claim.text, e.reports, models) for e in tqdm(pool, "cases", disable=None)]
    labels = coded([e.verdict for e in pool])
    studied = [(c, signals(c, c.whole), int(y)) for c, y in zip(cases, labels, strict=True)]
    literal = fit_extractor(studied, seed=0, signals=0)

    both = snopes + politifact
    dev = [open_case(e.claim.text, e.reports, models) for e in both.examples]
    rng = random.Random(0)
    sample = [
        index
        for label in (FALSE, HALF, TRUE)
        for index in rng.sample(list(np.flatnonzero(labels == label)), SAMPLE // 3)
    ]

    def scores(guesses: Codes) -> list[str]:
        pieces = np.split(guesses, [len(snopes.examples)])
        pairs = zip((snopes, politifact), pieces, strict=True)
        return [with_interval(macro_f1, results.gold, piece) for results, piece in pairs]

    def retrained(choose: _Choice) -> list[str]:
        head = make_pipeline(StandardScaler(), LogisticRegression(C=0.003, max_iter=300))
        head.fit(_encoded([cases[i] for i in sample], choose, models).states, labels[sample])
        return scores(head.predict(_encoded(dev, choose, models).states))

    shipped, paper = _by(trained(models.weights)[0]), _by(literal)
    untrained = np.array([TRUE, HALF, FALSE])[
        _encoded(dev, shipped, models).probabilities.argmax(1)
    ]
    rows = [
        ["As shipped", *scores(both.guesses), _bias(dev, shipped)],
        ["Claim only (TF-IDF, all training claims)", *scores(_claim_only(cases, labels, dev)), ""],
        ["The paper's extractor and classifier", *retrained(paper), _bias(dev, paper)],
        ["… with the shipped extractor", *retrained(shipped), _bias(dev, shipped)],
        ["… with random evidence", *retrained(_at_random), _bias(dev, _at_random)],
        ["… without evidence", *retrained(lambda case: ([], [])), ""],
        ["… without inference training (NLI's own label)", *scores(untrained), ""],
    ]
    note = f"The paper's classifier is trained on {SAMPLE} claims, a third of each class."
    return Table(
        "Ablations: macro-F1", ["Judge", "Snopes", "PolitiFact", "Majority bias"], rows, note
    )


def _by(extractor: Extractor) -> _Choice:
    def choose(case: CaseFile) -> tuple[list[int], list[int]]:
        if not case.passages:
            return [], []
        return competing(rank(case, signals(case, case.whole), extractor))

    return choose


def _at_random(case: CaseFile) -> tuple[list[int], list[int]]:
    order = random.Random(case.claim).sample(range(len(case.passages)), len(case.passages))
    return order[:2], order[2:4]


def _encoded(cases: Sequence[CaseFile], choose: _Choice, models: Models) -> Readings:
    each = [defence(c.claim, quoted(c, choose(c)), models) for c in tqdm(cases, disable=None)]
    return Readings(*map(np.concatenate, zip(*each, strict=True)))


def _claim_only(cases: Sequence[CaseFile], labels: Codes, dev: Sequence[CaseFile]) -> Codes:
    train = np.arange(len(cases) + len(dev)) < len(cases)
    rows, *_ = bag_matrix([wording(case.claim) for case in (*cases, *dev)], train)
    head = LogisticRegression(class_weight="balanced").fit(rows[train], labels)
    guesses: Codes = head.predict(rows[~train])
    return guesses


def _bias(cases: Sequence[CaseFile], choose: _Choice) -> str:
    """The share of all sentences, copies included, that resemble an extracted one."""
    ratios = []
    for case in cases:
        if chosen := [index for side in choose(case) for index in side]:
            copies = np.array([passage.copies for passage in case.passages])
            alike = case.vectors[chosen] @ case.vectors.T > 0.5
            ratios.append((alike @ copies).mean() / copies.sum())
    return with_interval(np.mean, np.array(ratios, np.float32))
