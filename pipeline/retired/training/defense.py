"""Trains L-Defense over frozen encoders. Every choice is made on out-of-fold training rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy.special import softmax
from tqdm import tqdm

from pipeline.defense.extractor import Extractor
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.retired.defense.bench import CLASSES, EXPERTS, FOLD, Opinion, refined
from pipeline.retired.defense.casefile import open_case
from pipeline.retired.defense.estimate import FILE
from pipeline.retired.defense.grounds import sides
from pipeline.retired.defense.rationale import competing, quoted, rank
from pipeline.retired.defense.signals import signals
from pipeline.retired.defense.views import Views, views
from pipeline.retired.training import calibration
from pipeline.retired.training.drills import drills
from pipeline.retired.training.extractor import fit_extractor
from pipeline.training.corpora import Example, averitec, batch_rows
from pipeline.training.heads import Head, Integers, Tensors, bag_matrix, fit_head, fold_of
from pipeline.training.metrics import NEITHER
from pipeline.training.table import Table
from pipeline.types import Rating, Scores, Verdict

MOST_FALSE = 1700
"""Snopes has 3,419 false claims to 732 true. Half of them teach as much, in half the time."""
_SOURCES = {"search": ("snopes", "politifact"), "direct": ("drills", "averitec")}
_AS_MET = {"snopes": (2, 1, 1), "politifact": (2, 2, 2)}
"""Weights by class for calibration, which undo that sampling and give the smaller set a voice."""
_STRENGTH = {"defence": 0.002, "readings": 0.002, "meaning": 0.001, "search": 0.01, "direct": 0.08}
_BAG_STRENGTH = 1.2
_SUMMARY_SPREAD = 3.0


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    example: Example
    views: Views
    grounded: list[bool]


@dataclass(frozen=True, slots=True)
class Fitted:
    tensors: Tensors
    scores: list[tuple[Scores, Rating]]
    """Out-of-fold evidence scores, on which Ex-Decision is trained."""
    table: Table

    def save(self, out: Path) -> None:
        kept = {
            name: np.ascontiguousarray(t, np.float32 if t.dtype.kind == "f" else t.dtype)
            for name, t in self.tensors.items()
        }
        save_file(kept, out / FILE)


def web_examples(data: Path) -> dict[str, list[Example]]:
    snopes = batch_rows(data / "multifc/snopes-train.jsonl")
    false = [e for e in snopes if e.verdict is Verdict.FALSE][:MOST_FALSE]
    return {
        "snopes": [e for e in snopes if e.verdict in (Verdict.TRUE, Verdict.HALF)] + false,
        "politifact": batch_rows(data / "multifc/politifact-train.jsonl"),
    }


def study(data: Path, models: Models, seed: int) -> tuple[Extractor, list[Row]]:
    """The slow half: the encoders read every case. It resumes from the models' cache."""
    sets = web_examples(data)
    sets |= {"drills": drills(seed), "averitec": averitec(data / "averitec/train.json.gz")}
    studied = []
    for source, examples in sets.items():
        for example in tqdm(examples, source, disable=None):
            if (case := open_case(example.claim.text, example.reports, models)).passages:
                studied.append((source, example, case, signals(case, case.whole)))
    labelled = [(c, found, CLASSES.index(e.verdict)) for _, e, c, found in studied if e.rating]
    extractor = fit_extractor(labelled, seed)
    rows = []
    for source, example, case, found in tqdm(studied, "rationales", disable=None):
        ranking = rank(case, found, extractor)
        seen = views(case, found, quoted(case, competing(ranking)), models)
        citable = sides(case, found, ranking)
        rows.append(Row(source, example, seen, [citable.grounds(v) for v in CLASSES]))
    return extractor, rows


def fit(extractor: Extractor, rows: Sequence[Row]) -> Fitted:
    tensors = {f"extractor.{name}": t.numpy() for name, t in extractor.state_dict().items()}
    experts = {}
    table: list[list[str | float]] = []
    for name, sources in _SOURCES.items():
        own = [row for row in rows if row.source in sources]
        inputs, scale = _opinions(name, own, tensors)
        head, limits = _calibrated(name, own, inputs, scale)
        tensors |= head.tensors(name) | {f"{name}.thresholds": limits}
        experts[name] = own, inputs, scale, head
        table.append([name, len(own), *map(float, limits)])

    own, inputs, scale, head = experts["search"]
    exact = np.array([[row.example.rating is r for r in Rating] for row in own], np.float32)
    six = fit_head(inputs, exact, _folds(own), _STRENGTH["search"], scale)
    scores = []
    for row, three, logits in zip(own, softmax(head.unseen, axis=1), six.unseen, strict=True):
        if row.example.rating and row.grounded[three.argmax()]:
            score = Opinion(three, refined(three, logits), True).score
            scores.append((Scores(evidence=score), row.example.rating))
    columns = ["Expert", "Claims", *(f"Threshold: {verdict}" for verdict in CLASSES)]
    tensors |= _gate(rows).tensors("gate") | six.tensors("ratings")
    return Fitted(tensors, scores, Table("The defence classifier", columns, table))


def _gate(rows: Sequence[Row]) -> Head:
    """Not every search engine cuts sentences, so many sources must be enough to tell a search."""
    looks = np.stack([row.views.look for row in rows])
    looks[::2, 1] = 0
    kinds = np.array([[row.source in s for s in _SOURCES.values()] for row in rows], np.float32)
    return fit_head(looks, kinds, _folds(rows), strength=10)


def _opinions(expert: str, rows: Sequence[Row], tensors: Tensors) -> tuple[Floats, Floats]:
    """Fits the expert's view heads into `tensors`. Gives the expert's inputs, and their scale."""
    targets, folds = _targets(rows), _folds(rows)
    summaries = np.stack([row.views.summary for row in rows])
    columns = [summaries]
    for view in EXPERTS[expert]:
        name = f"{expert}.{view}"
        if view in rows[0].views.encodings:
            dense = np.stack([row.views.encodings[view] for row in rows])
            head = fit_head(dense, targets, folds, _STRENGTH[view], dense.std(0).clip(1e-3))
        else:
            # Drills repeat a few invented facts, whose words must teach nothing.
            real = np.array([row.source != "drills" for row in rows])
            matrix, vocabulary, rarity = bag_matrix([row.views.bags[view] for row in rows], real)
            head = fit_head(matrix, targets * real[:, None], folds, _BAG_STRENGTH)
            tensors |= {f"{name}.vocabulary": vocabulary, f"{name}.rarity": rarity}
        tensors |= head.tensors(name)
        columns.append(head.unseen)
    scale = [_SUMMARY_SPREAD * summaries.std(0).clip(0.1), np.ones(3 * len(EXPERTS[expert]))]
    return np.concatenate(columns, axis=1), np.concatenate(scale)


def _calibrated(
    expert: str, rows: Sequence[Row], inputs: Floats, scale: Floats
) -> tuple[Head, Floats]:
    head = fit_head(inputs, _targets(rows), _folds(rows), _STRENGTH[expert], scale)
    gold = _gold(rows)
    weights = np.array(
        [_AS_MET.get(row.source, (1, 1, 1))[c] for row, c in zip(rows, gold, strict=True)]
    )
    if expert == "search":
        shift = calibration.offsets(head.unseen, gold, weights)
        head = replace(head, bias=head.bias + shift, unseen=head.unseen + shift)
    heat = calibration.temperature(head.unseen, gold, weights)
    head = Head(head.weight / heat, head.bias / heat, head.unseen / heat)
    grounded = np.array([row.grounded for row in rows])
    return head, calibration.thresholds(softmax(head.unseen, axis=1), grounded, gold, weights)


def _targets(rows: Sequence[Row]) -> Floats:
    """Within each source the classes weigh alike, so no verdict wins by being common.

    AVeriTeC's "half" is rare and noisy, so it is only partly evened out. A claim whose evidence
    settles nothing teaches all three classes a little, which keeps the judge unsure of it.
    """
    gold, sources = _gold(rows), np.array([row.source for row in rows])
    targets = np.full((len(rows), len(CLASSES)), 0.2, np.float32)
    for source in set(sources):
        known = (sources == source) & (gold != NEITHER)
        balance = known.sum() / 3 / np.bincount(gold[known], minlength=3).clip(1)
        targets[known] = np.diag(balance ** (0.4 if source == "averitec" else 1))[gold[known]]
    return targets


def _gold(rows: Sequence[Row]) -> Integers:
    ratings = [row.example.rating for row in rows]
    return np.array([FOLD[list(Rating).index(rating)] if rating else NEITHER for rating in ratings])


def _folds(rows: Sequence[Row]) -> Integers:
    return np.array([fold_of(row.example.id) for row in rows])
