"""Loads each encoder: converted for a CPU, and as the library runs it for a GPU or `exact`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from pipeline.models import REVISIONS, plans
from pipeline.models.memo import Floats
from pipeline.models.plans import OUTLINE_LAYERS
from pipeline.models.runtime import Encoder

Embedder = Callable[[Sequence[str]], Floats]
PairModel = Callable[[Sequence[tuple[str, str]]], Floats]
"""Gives a row for each pair: the logits, then the first token's final state."""


def precision(exact: bool) -> torch.dtype:
    """For PyTorch: bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native and not exact else torch.float32


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def by_library(exact: bool) -> bool:
    return exact or torch.cuda.is_available()


def fetched(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """From this machine where it is there. Asking an unreachable hub first takes minutes."""
    options["revision"] = REVISIONS.get(name, "main")
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        return load(name, **options)


def with_tokenizer(kind: Any) -> Callable[..., tuple[Any, Any]]:
    """The weights are fetched last, so a download that was cut short is never taken for whole."""
    from transformers import AutoTokenizer

    return lambda name, **options: (
        AutoTokenizer.from_pretrained(name, **options),
        kind.from_pretrained(name, **options),
    )


def load_embedder(name: str, exact: bool) -> tuple[Embedder, Embedder]:
    """The sentence embedding, and the mean token state after `OUTLINE_LAYERS` layers."""
    if by_library(exact):
        from pipeline.models import library

        return library.embedder(name)
    encoder = Encoder(plans.embedder(name))

    def means(texts: Sequence[str], depths: Sequence[int]) -> Floats:
        return np.stack([states.mean(0) for states in encoder.each([[t] for t in texts], depths)])

    def embed(texts: Sequence[str]) -> Floats:
        vectors = means(texts, ())
        units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units

    return embed, lambda texts: means(texts, [OUTLINE_LAYERS])


def load_pair_model(name: str, exact: bool) -> PairModel:
    if by_library(exact):
        from pipeline.models import library

        return library.pair_model(name, exact)
    encoder = Encoder(plans.classifier(name))
    return lambda pairs: np.concatenate(encoder.each(pairs))
