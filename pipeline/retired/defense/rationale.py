"""The two sides of a case as the extractor picks them, for the classifier to read."""

import numpy as np
import torch

from pipeline.defense.extractor import Extractor
from pipeline.models.memo import Floats
from pipeline.retired.defense.casefile import CaseFile
from pipeline.retired.defense.signals import Signals

TOP_K = 2


@torch.inference_mode()
def rank(case: CaseFile, found: Signals, extractor: Extractor) -> Floats:
    """[passages, 2]: how much each passage does for the false side and the true side (Eq. 6)."""
    inputs = (torch.tensor(a)[None] for a in (case.claim_vector, case.vectors, found.matrix))
    extraction = extractor(*inputs, torch.ones(1, len(case.passages), dtype=torch.bool))
    ranking: Floats = extraction.ranking[0].numpy()
    return ranking


def competing(ranking: Floats, count: int = TOP_K) -> tuple[list[int], list[int]]:
    """The top passages for false and for true. One that tops both lists goes where it is higher."""
    chosen: tuple[list[int], list[int]] = [], []
    for flat in np.argsort(-ranking, axis=None, kind="stable"):
        passage, side = divmod(int(flat), 2)
        if len(chosen[side]) < count and passage not in chosen[1 - side]:
            chosen[side].append(passage)
    return chosen


def quoted(case: CaseFile, chosen: tuple[list[int], list[int]]) -> tuple[str, str]:
    against, towards = (
        " ".join(case.passages[i].text.rstrip(".") + "." for i in side) for side in chosen
    )
    return against, towards
