"""Fits the extractor and the defence classifier on claims that the reader was not tuned on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pipeline.defense import prior
from pipeline.defense.estimate import EVEN
from pipeline.defense.extraction import Defence, batch
from pipeline.defense.opinion import FILE, Opinion, opinion
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.training.cases import Case
from pipeline.training.guess import fit_guess, fit_priors
from pipeline.training.heads import FOLDS, fold_of, save
from pipeline.training.metrics import FALSE, HALF, NEITHER, TRUE, coded
from pipeline.training.table import Table
from pipeline.training.thresholds import Outcome, outcomes, thresholds
from pipeline.types import CLASSES, Verdict

_SHARES = {FALSE: [1, 0, 0], HALF: [0, 0.3, 0], TRUE: [0, 0, 1], NEITHER: [0.15, 0.15, 0.15]}
_RUMOURS = np.array([1.8, 1, 0.55], np.float32)
_HEED_DECAY, _DECAY = 5e-4, 2e-4


def train(cases: Sequence[Case], data: Path, out: Path, models: Models, seed: int = 0) -> Table:
    unseen = out_of_fold(cases, seed)
    limits = thresholds(cases, unseen)
    state = fit(cases, seed).state_dict()
    tensors = {f"defence.{name}": tensor.numpy() for name, tensor in state.items()}
    rumours = [index for index, case in enumerate(cases) if case.source == "multifc"]
    wording, priors = fit_priors(data, models)
    save(wording, out / prior.FILE)
    tensors |= fit_guess(
        [cases[index].example for index in rumours],
        np.array([unseen[index].probabilities for index in rumours]),
        np.array([cases[index].weight for index in rumours], np.float32),
        priors,
    )
    save(tensors | {"thresholds": limits}, out / FILE)
    rows: list[list[str | float]] = [
        [source, *found] for source, found in outcomes(cases, unseen, limits).items()
    ]
    note = "Thresholds for false, half and true: {:.2f}, {:.2f} and {:.2f}.".format(*limits)
    return Table("The classifier, cross-validated", ["Set", *Outcome._fields], rows, note)


def fit(cases: Sequence[Case], seed: int = 0) -> Defence:
    """By the claims' labels alone, as the paper trains its extractor."""
    torch.manual_seed(seed)
    inputs = batch([case.record for case in cases if case.record])
    targets = torch.tensor(_targets(cases)[[case.record is not None for case in cases]])
    defence = Defence()
    optimiser = torch.optim.LBFGS(defence.parameters(), max_iter=150, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        error: Tensor = -(defence(*inputs).logits.log_softmax(1) * targets).sum() / targets.sum()
        error += _HEED_DECAY * defence.heed.weight.square().sum()
        error += _DECAY * (defence.ranks.square().sum() + defence.heed.bias.square().sum())
        error.backward()
        return error

    optimiser.step(loss)
    return defence


def out_of_fold(cases: Sequence[Case], seed: int = 0) -> list[Opinion]:
    """Each case's opinion, before any threshold, from a classifier that was not fitted on it."""
    fitted = [
        fit([case for case in cases if fold_of(case.example.id) != fold], seed)
        for fold in range(FOLDS)
    ]
    return [
        opinion(case.record, fitted[fold_of(case.example.id)], np.zeros(3, np.float32))
        if case.record
        else Opinion(Verdict.UNVERIFIED, EVEN, [], [])
        for case in cases
    ]


def _targets(cases: Sequence[Case]) -> Floats:
    """The sets weigh alike, and within each so do true and false, except that most rumours are
    false. A claim that nothing settles teaches all three classes a little.
    """
    gold = coded([case.example.verdict for case in cases])
    sources = np.array([case.source for case in cases])
    targets = np.zeros((len(cases), len(CLASSES)), np.float32)
    for source in set(sources):
        for label, target in _SHARES.items():
            rows = (sources == source) & (gold == label)
            targets[rows] = np.array(target) / max(rows.sum(), 1)
    targets[sources == "multifc"] *= _RUMOURS
    return targets
