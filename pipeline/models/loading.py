"""What both ways of running a model share: its pinned download, its device and its input."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from pipeline.models import REVISIONS
from pipeline.models.memo import Floats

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


def as_text(text: str) -> str:
    """A lone surrogate is not text at all."""
    return text.encode(errors="replace").decode()
