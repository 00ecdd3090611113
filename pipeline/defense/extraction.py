"""L-Defense over the reader's readings: competing evidence, two rationales, and a classifier."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logit
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from pipeline.defense.readings import Reading
from pipeline.defense.sites import REPUTE
from pipeline.defense.standing import SIDES, UNFIT, in_force, standing, timeliness
from pipeline.models.memo import Floats

TOP_K = 3
SIGNALS = 4
BACKGROUND = 4
_FAINT = 0.02
"""Evidence is compared on a log scale, on which anything fainter than this is the same."""
_DIGEST_SHARE = 0.5
"""How far the digest takes the place of each side's strongest reading."""


@dataclass(frozen=True, slots=True)
class Record:
    """One claim's readings, as the extractor takes them. There is at least one."""

    readings: Sequence[Reading]
    timely: Floats
    force: Floats
    standing: Floats
    signals: Floats
    background: Floats
    digest: Floats
    """[readings, 2]: the digest's two sides, shared out among its sources. All 0 without one."""


def record(
    claim: str, asked: dt.date | None, changing: float, readings: Sequence[Reading]
) -> Record:
    timely = timeliness(claim, asked, changing, readings)
    force = in_force(asked, changing, readings, timely)
    stands = standing(readings, force)
    partly, relays, unfit, snippets = np.array([_background(r) for r in readings]).T
    # That one source confirms only a part says little, where a fit one speaks to the whole.
    whole = stands[[reading.reliability not in UNFIT for reading in readings]].max(initial=0)
    background = [partly.max() * (1 - whole), relays.max(), unfit.max(), snippets.mean()]
    return Record(
        readings,
        timely,
        force,
        stands,
        np.array([signals(r) for r in readings], np.float32),
        np.array(background, np.float32),
        np.zeros_like(stands),
    )


def signals(reading: Reading) -> list[float]:
    """Reasons to heed a reading. More of any of them never makes it count for less."""
    sound = logit(np.clip(reading.sound, 0.02, 0.98)) / 2
    repute, snippet = REPUTE[reading.reliability], reading.excerpt.is_snippet
    return [sound, repute, -snippet, snippet * repute]


def _background(reading: Reading) -> list[float]:
    """What is in neither rationale: a part confirmed, a rumour, an unfit site, an unread page."""
    supports, partly, _, relays, _ = reading.stances
    unfit = (supports + relays) * (reading.reliability in UNFIT)
    return [partly, relays, unfit, reading.excerpt.is_snippet]


class Weighed(NamedTuple):
    strengths: Tensor
    """[claims, readings, 2]: what each reading does for false and for true (Eq. 6)."""
    logits: Tensor
    """[claims, 3]: false, half, true."""


class Defence(nn.Module):
    """The extractor's scores are the reader's stances, and its attention is the source's weight.

    The classifier compares the `TOP_K` strongest readings of one side with those of the other.
    Their weights cannot be negative, so that more evidence for a side never counts against it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.heed = nn.Linear(SIGNALS, len(SIDES))
        self.ranks = nn.Parameter(torch.zeros(2, TOP_K, len(SIDES)))
        self.lean = nn.Linear(BACKGROUND, 1)
        self.mixed = nn.Linear(BACKGROUND + 1, 1)

    def attention(self, signals: Tensor) -> Tensor:
        """Each source's weight, 0-1, as a witness for false and for true."""
        weight = functional.softplus(self.heed.weight)
        return functional.linear(signals, weight, self.heed.bias).sigmoid()

    def forward(
        self, standing: Tensor, signals: Tensor, background: Tensor, digest: Tensor
    ) -> Weighed:
        heed = self.attention(signals)
        strengths = standing * heed
        rationales = functional.pad(strengths, (0, 0, 0, TOP_K)).topk(TOP_K, dim=1).values
        together = (digest * heed).sum(1, keepdim=True)
        strongest = torch.eye(TOP_K, 1)
        share = _DIGEST_SHARE * together.any(dim=2)[..., None, None] * strongest
        # The digest cannot speak for a source that it left out.
        left_out = (strengths * ~digest.any(dim=2, keepdim=True)).amax(1, keepdim=True)
        blended = _scales(rationales).lerp(_scales(together), share)
        scales = blended.maximum(_scales(left_out * strongest))
        false, true = (scales * functional.softplus(self.ranks)).sum((1, 2)).split(1, dim=1)
        lean = true - false + self.lean(background)
        half = self.mixed(torch.cat([background, false.minimum(true)], dim=1))
        return Weighed(strengths, torch.cat([-lean / 2, half, lean / 2], dim=1))


def _scales(strengths: Tensor) -> Tensor:
    return torch.stack([strengths, (strengths / _FAINT).log1p() / 4], dim=1)


def batch(records: Sequence[Record]) -> list[Tensor]:
    """The arguments of `Defence`."""
    return [
        pad_sequence([torch.tensor(r.standing) for r in records], batch_first=True),
        pad_sequence([torch.tensor(r.signals) for r in records], batch_first=True),
        torch.tensor(np.stack([r.background for r in records])),
        pad_sequence([torch.tensor(r.digest) for r in records], batch_first=True),
    ]
