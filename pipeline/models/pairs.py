"""Cross-encoders over pairs of texts: the fast forward pass where it fits, else the library's."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from pipeline.models.memo import Floats
from pipeline.models.packed import PackedClassifier

PairModel = Callable[[Sequence[tuple[str, str]]], Floats]
"""Gives a row for each pair: the logits, then the first token's final state."""

MAX_TOKENS = 256
BATCH = 16


def precision(exact: bool) -> torch.dtype:
    """bf16 where the hardware has instructions for it; emulated, it is slower than fp32."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native and not exact else torch.float32


def load(name: str, exact: bool) -> PairModel:
    tokenizer = AutoTokenizer.from_pretrained(name)
    dtype = precision(exact)
    forward: Callable[[Any], torch.Tensor]
    if exact or torch.cuda.is_available() or not PackedClassifier.supported():
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=dtype).eval()
        model.to("cuda" if torch.cuda.is_available() else "cpu")

        def forward(batch: Any) -> torch.Tensor:
            padded = tokenizer.pad(batch, return_tensors="pt").to(model.device)
            output = model(**padded, output_hidden_states=True)
            return torch.cat([output.logits, output.hidden_states[-1][:, 0]], dim=1)
    else:
        forward = PackedClassifier(AutoModelForSequenceClassification.from_pretrained(name), dtype)

    @torch.inference_mode()
    def run(pairs: Sequence[tuple[str, str]]) -> Floats:
        rows = []
        for start in range(0, len(pairs), BATCH):
            first, second = map(list, zip(*pairs[start : start + BATCH], strict=True))
            # A text that spells out "[SEP]" must stay text.
            batch = tokenizer(
                first, second, truncation=True, max_length=MAX_TOKENS, split_special_tokens=True
            )
            rows.append(forward(batch).float().cpu().numpy())
        return np.concatenate(rows)

    return run
