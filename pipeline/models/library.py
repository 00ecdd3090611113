"""The models as transformers runs them: on a GPU, as the reference, and to convert or tune them.

It takes seconds to import, which a check on a CPU does not spend.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from sentence_transformers import SentenceTransformer
from torch import Tensor
from transformers import AutoModel, AutoModelForSequenceClassification

from pipeline.models.loading import (
    Embedder,
    PairModel,
    as_text,
    device,
    fetched,
    precision,
    with_tokenizer,
)
from pipeline.models.memo import Floats
from pipeline.models.plans import FROZEN_LAYERS, MAX_TOKENS, OUTLINE_LAYERS, Plan

BATCH = 32


def planned(plan: Plan) -> tuple[Any, Any]:
    """The tokenizer and the whole model, with any tuning merged in."""
    kind = AutoModelForSequenceClassification if plan.head else AutoModel
    tokenizer, model = fetched(with_tokenizer(kind), plan.model)
    return tokenizer, with_adapters(model, plan.tuning).merge_and_unload() if plan.tuning else model


def with_adapters(model: Any, tuning: Path | None) -> Any:
    top = "|".join(map(str, range(FROZEN_LAYERS, model.config.num_hidden_layers)))
    dense = rf".*\.layer\.(?:{top})\..*(?:_proj|dense)"
    adapted = get_peft_model(model, LoraConfig(r=16, lora_alpha=32, target_modules=dense))
    if tuning:
        adapters = {n: t for n, t in load_file(tuning).items() if not n.startswith("heads.")}
        set_peft_model_state_dict(adapted, adapters)
    return adapted


@torch.no_grad()
def distances(encoder: Any) -> Tensor:
    """DeBERTa's embedding of each distance j - i, from 1 - `MAX_TOKENS` to `MAX_TOKENS` - 1."""
    table = encoder.LayerNorm.float()(encoder.rel_embeddings.weight.float())
    buckets = encoder.get_rel_pos(torch.empty(1, MAX_TOKENS, 1))[0]
    rows: Tensor = table[torch.cat([buckets[1:, 0].flip(0), buckets[0]]) + len(table) // 2]
    return rows


def embedder(name: str) -> tuple[Embedder, Embedder]:
    model = fetched(SentenceTransformer, name, device=device())
    model.max_seq_length = MAX_TOKENS
    return (
        partial(model.encode, normalize_embeddings=True, show_progress_bar=False),
        partial(_in_batches, partial(_outline, model.transformers_model.eval(), model.tokenizer)),
    )


def pair_model(name: str, exact: bool) -> PairModel:
    tokenizer, model = fetched(with_tokenizer(AutoModelForSequenceClassification), name)
    return partial(
        _in_batches, partial(_classified, model.to(device(), precision(exact)), tokenizer)
    )


def padded(tokenizer: Any, *columns: Sequence[str]) -> Any:
    # A text that spells out "[SEP]" must stay text.
    return tokenizer(
        *(list(map(as_text, column)) for column in columns),
        padding=True,
        truncation=True,
        max_length=MAX_TOKENS,
        split_special_tokens=True,
        return_token_type_ids=True,
        return_tensors="pt",
    ).to(device())


def _classified(model: Any, tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> Tensor:
    output = model(**padded(tokenizer, *zip(*pairs, strict=True)), output_hidden_states=True)
    return torch.cat([output.logits, output.hidden_states[-1][:, 0]], dim=1)


def _outline(model: Any, tokenizer: Any, texts: Sequence[str]) -> Tensor:
    inputs = padded(tokenizer, texts)
    states: Tensor = model(**inputs, output_hidden_states=True).hidden_states[OUTLINE_LAYERS]
    mask: Tensor = inputs["attention_mask"].unsqueeze(2)
    return (states * mask).sum(1) / mask.sum(1)


@torch.inference_mode()
def _in_batches(forward: Callable[[Any], Tensor], items: Sequence[Any]) -> Floats:
    batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
    return np.concatenate([forward(batch).float().cpu().numpy() for batch in batches])
