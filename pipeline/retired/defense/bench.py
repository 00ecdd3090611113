"""The defence classifier (L-Defense, Eq. 12-15): the views' opinions, weighed and calibrated.

It has two experts, because the same words mean different things in two kinds of evidence. Among
search results a page that repeats a claim is often the hoax itself; in a handful of documents
that speak to the point, it is confirmation. A gate mixes them by the look of the evidence.

Three-way rows are (false, half, true); six-way rows follow `Rating`, lowest first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from pipeline.models.memo import Floats
from pipeline.retired.defense.views import Views, weighted
from pipeline.types import Rating, Verdict

CLASSES = (Verdict.FALSE, Verdict.HALF, Verdict.TRUE)
FOLD = np.array([CLASSES.index(rating.verdict) for rating in Rating])
EXPERTS = {
    "search": ("defence", "readings", "meaning", "wording", "evidence", "near", "links"),
    "direct": ("defence", "readings", "wording", "evidence"),
}
"""The views that each expert reads."""


@dataclass(frozen=True, slots=True)
class Opinion:
    three: Floats
    six: Floats
    """These fold into `three`."""
    sure: bool
    """Whether the best guess clears the threshold that training set for it."""

    @property
    def best(self) -> Verdict:
        return CLASSES[int(self.three.argmax())]

    @property
    def score(self) -> float:
        """The expected confidence by Table I of ExFake."""
        return float(self.six @ [rating.confidence for rating in Rating])


@dataclass(frozen=True, slots=True)
class Bench:
    tensors: Mapping[str, NDArray[Any]]

    def hear(self, views: Views) -> Opinion:
        inputs = {expert: self._inputs(expert, views) for expert in EXPERTS}
        shares = softmax(self._linear("gate", views.look))
        three = shares @ [softmax(self._linear(expert, inputs[expert])) for expert in EXPERTS]
        thresholds = shares @ [self.tensors[f"{expert}.thresholds"] for expert in EXPERTS]
        six = refined(three, self._linear("ratings", inputs["search"]))
        return Opinion(three, six, bool(three.max() >= thresholds[three.argmax()]))

    def _inputs(self, expert: str, views: Views) -> Floats:
        """The summary, then three logits from each view's head."""
        columns = [views.summary]
        for view in EXPERTS[expert]:
            head = f"{expert}.{view}"
            if view in views.encodings:
                columns.append(self._linear(head, views.encodings[view]))
            else:
                known = self.tensors[f"{head}.vocabulary"], self.tensors[f"{head}.rarity"]
                places, values = weighted(views.bags[view], *known)
                columns.append(self._linear(head, values, places))
        return np.concatenate(columns)

    def _linear(self, name: str, values: Floats, places: Any = slice(None)) -> Floats:
        logits: Floats = self.tensors[f"{name}.weight"][:, places] @ values
        logits += self.tensors[f"{name}.bias"]
        return logits


def refined(three: Floats, logits: Floats) -> Floats:
    """Each class's probability, shared among its ratings as the six-way logits say."""
    totals = np.array([logsumexp(logits[c == FOLD]) for c in range(3)])
    six: Floats = np.exp(logits - totals[FOLD]) * three[FOLD]
    return six
