"""Which layers of which pretrained model make up an encoder, and where its conversion is kept."""

import hashlib
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from huggingface_hub.constants import HF_ASSETS_CACHE

from pipeline.models import EMBEDDER, FOREIGN_EMBEDDER, NLI, READER, RERANKER, REVISIONS

MAX_TOKENS = 256
OUTLINE_LAYERS = 4
CLAUSE_LAYERS = (1, 4)
READER_LAYERS = 24
FROZEN_LAYERS = 16
"""Of the reader's layers, those that tuning leaves alone."""
GRAPH_FILE = "graph.onnx"
TOKENIZER_FILE = "tokenizer.json"
CONVERSIONS = Path(HF_ASSETS_CACHE, "claimcourt")
CONVERSION_SECONDS = 3600
"""How long to wait for another process, which may have to download the model first."""
_FORMAT = 1
"""Raised whenever `conversion` would write another graph."""


class Head(StrEnum):
    FIRST = "first"
    """The first token's state."""
    CLASSIFIER = "classifier"
    """The model's own logits, then that state."""


@dataclass(frozen=True)
class Plan:
    model: str
    head: Head | None = None
    """With none, the last layer gives every token's state."""
    depths: tuple[int, ...] = ()
    """After how many layers the tokens' states are wanted as well."""
    start: int = 0
    stop: int | None = None
    tuning: Path | None = None
    int8: bool = False

    @property
    def is_small(self) -> bool:
        """Its layers are too narrow to share out, so each core takes a sequence of its own."""
        return self.model in (EMBEDDER, FOREIGN_EMBEDDER, RERANKER)

    @property
    def folder(self) -> Path:
        """It exists only once it is whole."""
        return CONVERSIONS / self._name

    @cached_property
    def _name(self) -> str:
        known = f"{_FORMAT} {REVISIONS.get(self.model)} {replace(self, tuning=None)}".encode()
        digest = hashlib.sha256(known + (self.tuning.read_bytes() if self.tuning else b""))
        return f"{self.model.replace('/', '--')}-{digest.hexdigest()[:16]}"


def embedder(model: str) -> Plan:
    """In fp32, since its vectors are compared with stored ones."""
    return Plan(model, depths=tuple(sorted({OUTLINE_LAYERS, *CLAUSE_LAYERS})))


def classifier(model: str) -> Plan:
    """The base NLI models stay in fp32: int8 moves their probabilities by several points."""
    return Plan(model, Head.CLASSIFIER, int8=model == RERANKER)


def reader(tuning: Path | None) -> tuple[Plan, Plan]:
    """The frozen layers, and the tuned ones."""
    depths = (READER_LAYERS - 1,)
    top = Plan(READER, Head.FIRST, depths, start=FROZEN_LAYERS, tuning=tuning, int8=True)
    return Plan(READER, stop=FROZEN_LAYERS, int8=True), top


def for_english(tuning: Path) -> tuple[Plan, ...]:
    return *reader(tuning), embedder(EMBEDDER), classifier(RERANKER), classifier(NLI)
