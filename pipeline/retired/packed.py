"""The packed forward pass of BERT and DeBERTa-v3 in PyTorch, which converted encoders replace."""

import copy
import platform
from collections.abc import Iterable, Sized
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

# oneDNN compiles and keeps a kernel for each shape that it meets, so shapes are kept few.
_ROWS = 16
_LONGEST = 256

Spans = list[tuple[int, int]]
"""Where each sequence starts and ends among the packed tokens."""


def spans_of(sequences: Iterable[Sized]) -> Spans:
    return list(pairwise(accumulate(map(len, sequences), initial=0)))


def distances(encoder: Any) -> Tensor:
    """DeBERTa's embedding of each distance j - i, from 1 - longest to longest - 1."""
    table = _own(encoder.LayerNorm)(encoder.rel_embeddings.weight.float())
    buckets = encoder.get_rel_pos(torch.empty(1, _LONGEST, 1))[0]
    rows: Tensor = table[torch.cat([buckets[1:, 0].flip(0), buckets[0]]) + len(table) // 2]
    return rows


class _Dense:
    def __init__(self, dtype: torch.dtype, *layers: nn.Linear, gelu: bool = False) -> None:
        self.weight = torch.cat([layer.weight.detach() for layer in layers]).to(dtype)
        self.bias = torch.cat([layer.bias.detach() for layer in layers]).to(dtype)
        self.gelu = gelu

    def __call__(self, x: Tensor) -> Tensor:
        x = functional.linear(x.to(self.bias.dtype), self.weight, self.bias)
        return functional.gelu(x) if self.gelu else x


class _Layer:
    def __init__(self, layer: Any, dtype: torch.dtype, positions: Tensor | None) -> None:
        inner = layer.attention.self
        suffix = "" if positions is None else "_proj"
        query, key, value = (getattr(inner, name + suffix) for name in ("query", "key", "value"))
        self.heads = inner.num_attention_heads
        self.project = _Dense(dtype, query, key, value)
        self.mix = _Dense(dtype, layer.attention.output.dense)
        self.widen = _Dense(dtype, layer.intermediate.dense, gelu=True)
        self.narrow = _Dense(dtype, layer.output.dense)
        self.mixed_norm = _own(layer.attention.output.LayerNorm)
        self.final_norm = _own(layer.output.LayerNorm)
        self.positions = None
        if positions is not None:
            self.positions = [
                _own(side)(table).unflatten(1, (self.heads, -1)).permute(1, 2, 0).contiguous()
                for side, table in ((query, positions.flip(0)), (key, positions))
            ]

    def __call__(self, x: Tensor, spans: Spans, last: bool) -> Tensor:
        projected = self.project(x).float().unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3)
        attended = torch.zeros_like(x)
        for start, end in spans:
            query, key, value = projected[:, :, start:end]
            attended[start:end] = self._attend(query, key, value).transpose(0, 1).flatten(1)
        if last:
            firsts = [start for start, _ in spans]
            x, attended = x[firsts], attended[firsts]
        x = self.mixed_norm(x + self.mix(attended))
        out: Tensor = self.final_norm(x + self.narrow(self.widen(x)))
        return out

    def _attend(self, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        heads, length, width = query.shape
        bias, scale = None, width**-0.5
        if self.positions is not None:
            near = slice(_LONGEST - length, _LONGEST + length - 1)
            by_query, by_key = (table[:, :, near] for table in self.positions)
            # Column c of a product is for distance c - (length - 1); strides pick it for (i, j).
            span, scale = 2 * length - 1, (3 * width) ** -0.5
            shape, head = (1, heads, length, length), length * span
            bias = scale * (
                (query @ by_key).as_strided(shape, (0, head, span - 1, 1), length - 1)
                + (key @ by_query).as_strided(shape, (0, head, 1, span - 1), length - 1)
            )
        return functional.scaled_dot_product_attention(
            query[None], key[None], value[None], bias, scale=scale
        )[0]


def _own(module: nn.Module) -> nn.Module:
    """An fp32 copy, so that the checkpoint's memory can be let go."""
    return copy.deepcopy(module).float().requires_grad_(False)


def supported() -> bool:
    on_x86 = platform.machine() in ("x86_64", "AMD64")
    return on_x86 and torch.backends.mkldnn.is_available() and not torch.cuda.is_available()


class PackedEncoder:
    @torch.no_grad()
    def __init__(self, body: Any, dtype: torch.dtype) -> None:
        embeddings = body.embeddings
        self.relative = body.config.model_type == "deberta-v2"
        self.words = embeddings.word_embeddings.weight.detach().clone()
        self.norm = _own(embeddings.LayerNorm)
        if not self.relative:
            self.places = _own(embeddings.position_embeddings)
            self.segments = _own(embeddings.token_type_embeddings)
        positions = distances(body.encoder) if self.relative else None
        self.layers = [_Layer(layer, dtype, positions) for layer in body.encoder.layer]

    def __call__(self, batch: Any, mean: bool) -> Tensor:
        """For each sequence, the mean of its tokens' final states, or else the first token's."""
        spans = spans_of(batch["input_ids"])
        x = self.run(self.embed(batch), spans, slice(None), firsts=not mean)
        return torch.stack([x[start:end].mean(0) for start, end in spans]) if mean else x

    def embed(self, batch: Any) -> Tensor:
        sequences = batch["input_ids"]
        x = self.words[torch.tensor([token for ids in sequences for token in ids])].float()
        if not self.relative:
            x += self.places(torch.cat([torch.arange(len(ids)) for ids in sequences]))
            x += self.segments(torch.tensor([t for ts in batch["token_type_ids"] for t in ts]))
        embedded: Tensor = self.norm(x)
        return embedded

    def run(self, x: Tensor, spans: Spans, layers: slice, firsts: bool = False) -> Tensor:
        """The states after some of the layers: of every token, or of each sequence's first."""
        chosen, tokens = self.layers[layers], len(x)
        x = functional.pad(x, (0, 0, 0, -tokens % _ROWS))
        for layer in chosen:
            x = layer(x, spans, last=firsts and layer is chosen[-1])
        return x[:tokens]


class PackedClassifier:
    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.encode = PackedEncoder(model.base_model, dtype)
        self.pool = _own((model if self.encode.relative else model.base_model).pooler.dense)
        self.classify = _own(model.classifier)

    def __call__(self, batch: Any) -> Tensor:
        first = self.encode(batch, mean=False)
        activate = functional.gelu if self.encode.relative else torch.tanh
        return torch.cat([self.classify(activate(self.pool(first))), first], dim=1)
