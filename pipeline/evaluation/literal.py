"""Two baselines: the claim alone, and L-Defense as printed (Eq. 1-15) over frozen encoders."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from pipeline.claims.worthiness import meaning
from pipeline.defense.extractor import Extraction, Extractor, extraction_loss
from pipeline.models import DIMENSIONS, Models
from pipeline.models.memo import Floats
from pipeline.text.layout import sentences
from pipeline.training.corpora import Example
from pipeline.training.metrics import FALSE, TRUE, coded

Sets = Sequence[Sequence[Example]]
_TRAINED_ON = 900
_CANDIDATES = 24
_TOP_K = 2
_EPOCHS, _BATCH, _GAMMA = 3, 32, 0.5


def claim_only(train: Sequence[Example], sets: Sets, models: Models) -> list[Floats]:
    """For each claim of each set, how far it leans to true."""
    rated = [example for example in train if example.rating]
    return _leans(lambda example: meaning([example.claim.text], models)[0], rated, sets)


def paper(train: Sequence[Example], sets: Sets, models: Models) -> list[Floats]:
    """The extractor picks sentences by their encodings; one head reads claim and both sides."""
    torch.manual_seed(0)
    rated = [example for example in train if example.rating]
    rated = [rated[index] for index in torch.randperm(len(rated))[:_TRAINED_ON]]
    labels = torch.tensor(coded([example.verdict for example in rated]))
    balance = len(labels) / 3 / labels.bincount(minlength=3).clamp(min=1)
    extractor = Extractor(DIMENSIONS)
    optimiser = torch.optim.AdamW(extractor.parameters(), 3e-3, weight_decay=0.05)
    for _ in range(_EPOCHS):
        for indexes in torch.randperm(len(rated)).split(_BATCH):
            optimiser.zero_grad()
            extraction = _extracted(extractor, [rated[index] for index in indexes], models)
            extraction_loss(extraction, labels[indexes], _GAMMA, balance).backward()
            optimiser.step()
    extractor.eval()

    def encoded(example: Example) -> Floats:
        ranking, texts = _extracted(extractor, [example], models).ranking[0], _candidates(example)
        chosen = ranking.T.argsort(descending=True)[:, :_TOP_K].flatten().tolist()
        rationales = " ".join(texts[index] for index in dict.fromkeys(chosen))
        state: Floats = models.read([(rationales, example.claim.text)]).states[0]
        return state

    return _leans(encoded, rated, sets)


def _candidates(example: Example) -> list[str]:
    """Taken from the reports in turn."""
    placed = [pair for report in example.reports for pair in enumerate(sentences(report.text))]
    return [s.text for _, s in sorted(placed, key=lambda pair: pair[0])[:_CANDIDATES]] or [""]


def _extracted(extractor: Extractor, examples: Sequence[Example], models: Models) -> Extraction:
    claims = torch.tensor(models.embed([example.claim.text for example in examples]))
    found = [torch.tensor(models.embed(_candidates(example))) for example in examples]
    real: Tensor = pad_sequence([torch.ones(len(f), dtype=torch.bool) for f in found], True)
    extraction: Extraction = extractor(
        claims, pad_sequence(found, True), torch.zeros(*real.shape, 0), real
    )
    return extraction


def _leans(
    encode: Callable[[Example], Floats], train: Sequence[Example], sets: Sets
) -> list[Floats]:
    def rows(examples: Sequence[Example]) -> Floats:
        return np.stack([encode(example) for example in tqdm(examples, disable=None)])

    head = make_pipeline(StandardScaler(), LogisticRegression(C=0.003, class_weight="balanced"))
    head.fit(rows(train), coded([example.verdict for example in train]))
    return [(p := head.predict_proba(rows(found)))[:, TRUE] - p[:, FALSE] for found in sets]
