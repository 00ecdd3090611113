"""Trains the competing evidence extractor over frozen sentence embeddings."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from pipeline.defense.extractor import Extractor, extraction_loss
from pipeline.models import DIMENSIONS
from pipeline.retired.defense.casefile import CaseFile
from pipeline.retired.defense.signals import SIGNALS, Signals

EPOCHS = 3
GAMMA = 0.5
_BATCH = 32


def fit_extractor(
    cases: Sequence[tuple[CaseFile, Signals, int]], seed: int, signals: int = SIGNALS
) -> Extractor:
    """Each case comes with its class. `signals=0` trains the paper's literal extractor."""
    torch.manual_seed(seed)
    cases = [case for case in cases if case[0].passages]
    labels = torch.tensor([label for *_, label in cases])
    balance = len(labels) / 3 / labels.bincount(minlength=3).clamp(min=1)
    extractor = Extractor(DIMENSIONS, signals)
    optimiser = torch.optim.AdamW(extractor.parameters(), 3e-3, weight_decay=0.05)
    for _ in range(EPOCHS):
        for indexes in torch.randperm(len(cases)).split(_BATCH):
            batch = [cases[index] for index in indexes]
            extraction = extractor(
                torch.tensor(np.stack([case.claim_vector for case, *_ in batch])),
                pad_sequence([torch.tensor(case.vectors) for case, *_ in batch], True),
                pad_sequence([torch.tensor(found.matrix) for _, found, _ in batch], True),
                pad_sequence(
                    [torch.ones(len(c.passages), dtype=torch.bool) for c, *_ in batch], True
                ),
            )
            optimiser.zero_grad()
            extraction_loss(extraction, labels[indexes], GAMMA, balance).backward()
            optimiser.step()
    return extractor.eval()
