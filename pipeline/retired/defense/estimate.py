"""L-Defense from end to end: a claim and its reports in, a cited estimate out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file

from pipeline.defense.extractor import Extractor
from pipeline.models import DIMENSIONS, Models
from pipeline.retired.defense.bench import Bench
from pipeline.retired.defense.casefile import open_case
from pipeline.retired.defense.grounds import Sides, cited, sides
from pipeline.retired.defense.rationale import competing, quoted, rank
from pipeline.retired.defense.signals import SIGNALS, Signals, signals
from pipeline.retired.defense.views import views
from pipeline.types import NEUTRAL, Line, Probabilities, Report, Verdict

FILE = "defense.safetensors"
_UNLIKELY = 0.25


@dataclass(frozen=True, slots=True)
class Estimate:
    verdict: Verdict = Verdict.UNVERIFIED
    probabilities: Probabilities = field(default_factory=Probabilities)
    score: float = NEUTRAL
    """Ex-Decision's fourth input: the expected confidence over the six ratings."""
    whats_true: tuple[Line, ...] = ()
    whats_false: tuple[Line, ...] = ()
    sources: int = 0
    note: str | None = None


@cache
def trained(folder: Path) -> tuple[Extractor, Bench]:
    tensors = load_file(folder / FILE)
    extractor = Extractor(DIMENSIONS, SIGNALS)
    state = {
        name: torch.tensor(tensors.pop(f"extractor.{name}")) for name in extractor.state_dict()
    }
    extractor.load_state_dict(state)
    return extractor.eval(), Bench(tensors)


def estimate(claim: str, reports: Sequence[Report], models: Models) -> Estimate:
    if not reports or not (case := open_case(claim, reports, models)).passages:
        return Estimate(note="No reports on this claim were found.")
    extractor, bench = trained(models.weights)
    found = signals(case, case.whole)
    ranking = rank(case, found, extractor)
    opinion = bench.hear(views(case, found, quoted(case, competing(ranking)), models))
    guess = Probabilities(*map(float, opinion.three[::-1]))
    citable = sides(case, found, ranking)
    relevant = [*np.flatnonzero(found.on_topic), *citable.everything]
    if not relevant:
        return Estimate(probabilities=guess, note="None of the reports found is about this claim.")
    grounded = citable.grounds(opinion.best)
    verdict = opinion.best if opinion.sure and grounded else Verdict.UNVERIFIED
    true, false = _shown(citable, found, verdict, guess)
    return Estimate(
        verdict,
        guess,
        # With nothing to cite, a lean may be the claim's wording alone, so it counts for nothing.
        opinion.score if grounded else NEUTRAL,
        cited(case, true),
        cited(case, false),
        len({case.passages[i].site or id(case.passages[i].report) for i in relevant}),
        "The reports found do not settle this." if verdict is Verdict.UNVERIFIED else None,
    )


def _shown(
    citable: Sides, found: Signals, verdict: Verdict, guess: Probabilities
) -> tuple[list[int], list[int]]:
    """Eq. 19. The losing side keeps only what holds of a part: a hoax's headline is not true."""
    true, false = citable.parts_held, citable.parts_failed
    refuting = [index for index in citable.refuting if index not in true]
    if verdict is Verdict.TRUE:
        return true + (citable.confirming or citable.agreeing), []
    if verdict is not Verdict.UNVERIFIED:
        return true, false + refuting

    # With no verdict behind it, a sentence must speak squarely to the claim to be worth showing.
    def square(passages: list[int], chance: float) -> list[int]:
        near = (found.similarity >= 0.65) & (found.words_shared >= 0.5) & (found.fragment == 0)
        return [index for index in passages if near[index] and chance > _UNLIKELY]

    return true + square(citable.confirming, guess.true), false + square(refuting, guess.false)
