"""Loads each encoder: the packed forward pass where it fits, and otherwise the library's own."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from pipeline.models import REVISIONS, packed
from pipeline.models.memo import Floats

Embedder = Callable[[Sequence[str]], Floats]
PairModel = Callable[[Sequence[tuple[str, str]]], Floats]
"""Gives a row for each pair: the logits, then the first token's final state."""

MAX_TOKENS = 256
BATCH = 32
OUTLINE_LAYERS = 4


def precision(exact: bool) -> torch.dtype:
    """bf16 where the hardware has instructions for it; emulated, it is slower than fp32."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native and not exact else torch.float32


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fetched(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """From this machine where it is there. Asking an unreachable hub first takes minutes."""
    options["revision"] = REVISIONS.get(name, "main")
    try:
        return load(name, local_files_only=True, **options)
    except (OSError, ValueError):
        return load(name, **options)


def with_tokenizer(kind: Any) -> Callable[..., tuple[Any, Any]]:
    """The weights are fetched last, so a download that was cut short is never taken for whole."""
    return lambda name, **options: (
        AutoTokenizer.from_pretrained(name, **options),
        kind.from_pretrained(name, **options),
    )


def load_embedder(name: str, exact: bool) -> tuple[Embedder, Embedder]:
    """The sentence embedding, and the mean token state after `OUTLINE_LAYERS` layers."""
    model = fetched(SentenceTransformer, name, device=device())
    tokenizer = model.tokenizer
    if exact or not packed.supported():
        return (
            partial(model.encode, normalize_embeddings=True, show_progress_bar=False),
            partial(_in_batches, partial(_outline, model.transformers_model.eval(), tokenizer)),
        )
    encode = packed.PackedEncoder(model.transformers_model, precision(exact))
    early = copy.copy(encode)
    early.layers = encode.layers[:OUTLINE_LAYERS]

    def embed(texts: Sequence[str]) -> torch.Tensor:
        return torch.nn.functional.normalize(encode(_tokens(tokenizer, texts), mean=True))

    def outline(texts: Sequence[str]) -> torch.Tensor:
        return early(_tokens(tokenizer, texts), mean=True)

    return partial(_in_batches, embed), partial(_in_batches, outline)


def load_pair_model(name: str, exact: bool) -> PairModel:
    tokenizer, model = fetched(with_tokenizer(AutoModelForSequenceClassification), name)
    forward: Callable[[Any], torch.Tensor]
    if exact or not packed.supported():
        forward = partial(_padded, model.to(device(), precision(exact)), tokenizer)
    else:
        forward = packed.PackedClassifier(model, precision(exact))
    return partial(
        _in_batches, lambda pairs: forward(_tokens(tokenizer, *zip(*pairs, strict=True)))
    )


def _tokens(tokenizer: Any, *columns: Sequence[str]) -> Any:
    # A text that spells out "[SEP]" must stay text, and a lone surrogate is not text at all.
    texts = ([text.encode(errors="replace").decode() for text in column] for column in columns)
    return tokenizer(
        *texts,
        truncation=True,
        max_length=MAX_TOKENS,
        split_special_tokens=True,
        return_token_type_ids=True,
    )


def _padded(model: Any, tokenizer: Any, batch: Any) -> torch.Tensor:
    inputs = tokenizer.pad(batch, return_tensors="pt").to(model.device)
    output = model(**inputs, output_hidden_states=True)
    return torch.cat([output.logits, output.hidden_states[-1][:, 0]], dim=1)


def _outline(model: Any, tokenizer: Any, texts: Sequence[str]) -> torch.Tensor:
    inputs = tokenizer.pad(_tokens(tokenizer, texts), return_tensors="pt").to(model.device)
    states: torch.Tensor = model(**inputs, output_hidden_states=True).hidden_states[OUTLINE_LAYERS]
    mask: torch.Tensor = inputs["attention_mask"].unsqueeze(2)
    return (states * mask).sum(1) / mask.sum(1)


@torch.inference_mode()
def _in_batches(forward: Callable[[Any], torch.Tensor], items: Sequence[Any]) -> Floats:
    batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
    return np.concatenate([forward(batch).float().cpu().numpy() for batch in batches])
