"""The competing evidence extractor (L-Defense, Eq. 1-11). Every pair here is (false, true)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# Eq. 8's targets for false, half and true. The paper prints (1, 1) for false; its code has (1, 0).
_TARGETS = torch.tensor([[1.0, 0.0], [0.5, 0.5], [0.0, 1.0]])


class Extraction(NamedTuple):
    ranking: Tensor
    """[claims, candidates, 2]: each candidate's attention-weighted scores (Eq. 6)."""
    competing: Tensor
    """[claims, 2]: their sums (Eq. 7)."""
    logits: Tensor
    """[claims, 3]: the temporary prediction of false, half, true (Eq. 9)."""


class _Perceptron(nn.Module):
    """An MLP over an encoding and a few named signals, which are spared the dropout."""

    def __init__(self, width: int, signals: int, outputs: int, hidden: int = 32) -> None:
        super().__init__()
        self.encoding = nn.Sequential(nn.Dropout(0.3), nn.Linear(width, hidden))
        self.signals = nn.Linear(signals, hidden, bias=False) if signals else None
        self.output = nn.Linear(hidden, outputs)

    def forward(self, encoding: Tensor, signals: Tensor) -> Tensor:
        hidden = self.encoding(encoding)
        if self.signals:
            hidden = hidden + self.signals(signals)
        out: Tensor = self.output(functional.gelu(hidden))
        return out


class Extractor(nn.Module):
    """With `signals=0` this is the paper's design; otherwise each MLP also reads the signals."""

    def __init__(self, width: int, signals: int = 0) -> None:
        super().__init__()
        self.score = _Perceptron(4 * width, signals, 2)
        self.attentions = nn.ModuleList(_Perceptron(2 * width, signals, 1) for _ in range(2))
        self.classify = _Perceptron(width, 2, 3)

    def forward(self, claim: Tensor, found: Tensor, signals: Tensor, real: Tensor) -> Extraction:
        """`found` is [claims, candidates, width], padded where `real` is False."""
        c, x, extra = claim[:, None].expand_as(found)[real], found[real], signals[real]
        scores = found.new_zeros(*real.shape, 2)
        scores[real] = self.score(torch.cat([c, c * x, c - x, x], -1), extra).softmax(-1)
        heed = found.new_full((*real.shape, 2), -1e4)
        heed[real] = torch.cat([mlp(torch.cat([c, x], -1), extra) for mlp in self.attentions], -1)
        ranking = heed.softmax(1) * scores
        competing = ranking.sum(1)
        return Extraction(ranking, competing, self.classify(claim, 4 * competing))


def extraction_loss(
    extraction: Extraction, labels: Tensor, gamma: float, class_weights: Tensor | None = None
) -> Tensor:
    """Eq. 11. The two sums are normalised first, or both could grow to 1 at no cost."""
    shares = functional.normalize(extraction.competing + 1e-6, p=1, dim=1)
    targets = _TARGETS.to(shares.device)[labels]
    divergence = functional.kl_div(shares.log(), targets, reduction="none").sum(1)
    error = functional.cross_entropy(extraction.logits, labels, reduction="none")
    each = gamma * error + (1 - gamma) * divergence
    return (each if class_weights is None else each * class_weights[labels]).mean()
