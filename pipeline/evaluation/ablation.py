"""L-Defense's Table 5: the classifier fitted again with one thing taken away."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from pipeline.defense.estimate import EVEN
from pipeline.defense.extraction import Record, batch
from pipeline.evaluation import literal
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.training import splits
from pipeline.training.cases import Case, recorded, study
from pipeline.training.classifier import fit
from pipeline.training.corpora import example
from pipeline.training.metrics import FALSE, TRUE, Codes, coded, with_interval
from pipeline.training.splits import Use
from pipeline.training.table import Table

_Change = Callable[[Record], Record]


def _one_side(keep: Sequence[int]) -> _Change:
    mask = np.array(keep, np.float32)
    return lambda r: replace(
        r, standing=r.standing * mask, background=0 * r.background, digest=r.digest * mask
    )


_CHANGES: dict[str, _Change] = {
    "As shipped": lambda record: record,
    "Without the digest": lambda r: replace(r, digest=0 * r.digest),
    "Without the weights of sources": lambda r: replace(r, signals=0 * r.signals),
    "Only the case for true": _one_side([0, 1]),
    "Only the case for false": _one_side([1, 0]),
}


def ablation(data: Path, models: Models) -> Table:
    cases = study(data, models)
    everyday = [
        row for name in splits.EVERYDAY for row in splits.everyday(data, name, Use.HELD_OUT)
    ]
    sets = [
        [e for e in map(example, rows) if coded([e.verdict])[0] in (FALSE, TRUE)]
        for rows in (everyday, splits.multifc(data, Use.HELD_OUT))
    ]
    records = [[recorded(e, models) for e in tqdm(found, disable=None)] for found in sets]
    leans = {name: _leans(cases, change, records) for name, change in _CHANGES.items()}
    trained_on = [case.example for case in cases if case.source != "written"]
    leans["Without evidence: the claim alone"] = literal.claim_only(trained_on, sets, models)
    leans["The paper's literal form"] = literal.paper(trained_on, sets, models)
    golds = [coded([e.verdict for e in found]) for found in sets]
    rows = [
        [name, *(with_interval(_auc, gold, lean) for gold, lean in zip(golds, found, strict=True))]
        for name, found in leans.items()
    ]
    title = "Ablations: the chance that a true claim is ranked above a false one (AUC)"
    return Table(title, ["Judge", "everyday", "MultiFC"], rows)


@torch.no_grad()
def _leans(
    cases: Sequence[Case], change: _Change, sets: Sequence[Sequence[Record | None]]
) -> list[Floats]:
    defence = fit([replace(case, record=case.record and change(case.record)) for case in cases])

    def lean(record: Record | None) -> float:
        chances = defence(*batch([change(record)])).logits.softmax(1)[0] if record else EVEN
        return float(chances[TRUE] - chances[FALSE])

    return [np.array([lean(record) for record in records], np.float32) for records in sets]


def _auc(gold: Codes, lean: Floats) -> float:
    return float((1 + np.sign(lean[gold == TRUE, None] - lean[gold == FALSE]).mean()) / 2)
