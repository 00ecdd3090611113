"""Writes a BERT or DeBERTa-v3 encoder as an ONNX graph for one sequence, with no padding.

The arithmetic is the library's, except that dense layers may be int8, DeBERTa's position
projections are computed here and not on every call, and a classifier's last layer works only on
the token that is read.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from tqdm import tqdm

from pipeline.models import int8, library
from pipeline.models.graph import Graph, Value
from pipeline.models.memo import Floats
from pipeline.models.plans import GRAPH_FILE, MAX_TOKENS, TOKENIZER_FILE, Head, Plan

Dense = Callable[..., Value]


def convert(plan: Plan, folder: Path) -> None:
    tokenizer, model = library.planned(plan)
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER_FILE))
    with (folder / "weights").open("wb") as weights:
        graph = Graph(weights)
        _encode(graph, plan, model)
        weights.flush()
        os.fsync(weights.fileno())
    (folder / GRAPH_FILE).write_bytes(graph.serialised())


def _encode(graph: Graph, plan: Plan, model: Any) -> None:
    """Each depth's states are an output named by that depth, and the final ones `last`."""
    body, relative = model.base_model, model.config.model_type == "deberta-v2"
    if plan.start:
        x = graph.input("states", np.float32, "tokens", model.config.hidden_size)
    else:
        x = _embedded(graph, body.embeddings, relative)
    positions = _Positions(graph, x, body) if relative else None
    dense = partial(int8.dense if plan.int8 else _dense, graph)
    layers = body.encoder.layer[plan.start : plan.stop]
    bar = tqdm(layers, f"Converting {plan.model}, once", disable=None, leave=False)
    for depth, layer in enumerate(bar, plan.start + 1):
        attended = _attended(graph, dense, x, layer.attention.self, positions)
        if plan.head and layer is layers[-1]:
            x, attended = (graph("Slice", each, [0], [1], [0]) for each in (x, attended))
        x = _added(graph, dense, x, attended, layer.attention.output)
        wide = dense(x, *_weights(layer.intermediate.dense), normalised=True)
        x = _added(graph, dense, x, graph("Gelu", wide), layer.output)
        if depth in plan.depths:
            graph.output(str(depth), x)
    if plan.head is Head.CLASSIFIER:
        pooled = graph("Gemm", x, *_weights((model if relative else body).pooler.dense), transB=1)
        pooled = graph("Gelu" if relative else "Tanh", pooled)
        logits = graph("Gemm", pooled, *_weights(model.classifier), transB=1)
        x = graph("Concat", logits, x, axis=1)
    graph.output("last", x)


def _embedded(graph: Graph, embeddings: Any, relative: bool) -> Value:
    ids = graph.input("ids", np.int64, "tokens")
    words = graph("Gather", _floats(embeddings.word_embeddings.weight.half()), ids)
    x = graph("Cast", words, to=onnx.TensorProto.FLOAT)
    if not relative:
        table, types = embeddings.position_embeddings, graph.input("types", np.int64, "tokens")
        places = graph("Slice", _floats(table.weight.float()), [0], graph("Shape", ids), [0])
        segments = graph("Gather", _floats(embeddings.token_type_embeddings.weight.float()), types)
        x = graph("Sum", x, places, segments)
    return _normalised(graph, x, embeddings.LayerNorm)


class _Positions:
    """DeBERTa's disentangled attention: each token's content to the other's distance."""

    def __init__(self, graph: Graph, x: Value, body: Any) -> None:
        self._graph, self._heads = graph, body.config.num_attention_heads
        self._table = _floats(library.distances(body.encoder))
        length = graph("Shape", x, end=1)
        self._near = graph("Sub", [MAX_TOKENS], length), graph("Add", [MAX_TOKENS - 1], length)
        places = graph("Range", np.array(0), graph("Squeeze", length), np.array(1))
        distance = graph("Sub", graph("Unsqueeze", places, [0]), graph("Unsqueeze", places, [1]))
        middle = graph("Sub", length, [1])
        self._indices = [
            graph("Expand", graph("Cast", index, to=onnx.TensorProto.INT32), [self._heads, 1, 1])
            for index in (graph("Add", middle, distance), graph("Sub", middle, distance))
        ]

    def scores(self, query: Value, key: Value, by: list[tuple[Floats, Floats]]) -> list[Value]:
        """`by` begins with the layer's projections of queries and of keys."""
        graph, (forwards, backwards) = self._graph, self._indices
        to_place = graph("FusedMatMul", query, self._projected(self._table, *by[1]), transB=1)
        from_place = graph("FusedMatMul", self._projected(self._table[::-1], *by[0]), key, transB=1)
        return [
            graph("GatherElements", to_place, forwards, axis=2),
            graph("GatherElements", from_place, backwards, axis=1),
        ]

    def _projected(self, table: Floats, weight: Floats, bias: Floats) -> Value:
        rows = (table @ weight.T + bias).reshape(len(table), self._heads, -1).transpose(1, 0, 2)
        return self._graph("Slice", rows, *self._near, [1])


def _attended(
    graph: Graph, dense: Dense, x: Value, attention: Any, positions: _Positions | None
) -> Value:
    heads, width = attention.num_attention_heads, attention.attention_head_size
    suffix, scale = ("_proj", (3 * width) ** -0.5) if positions else ("", width**-0.5)
    sides = [_weights(getattr(attention, side + suffix)) for side in ("query", "key", "value")]
    sides[0] = sides[0][0] * scale, sides[0][1] * scale
    projected = dense(x, *map(np.concatenate, zip(*sides, strict=True)), normalised=True)
    by_head = graph("Transpose", graph("Reshape", projected, [0, -1, width]), perm=[1, 0, 2])
    query, key, value = (
        graph("Slice", by_head, [n * heads], [(n + 1) * heads], [0]) for n in range(3)
    )
    scores = graph("FusedMatMul", query, key, transB=1)
    if positions:
        scores = graph("Sum", scores, *positions.scores(query, key, sides))
    attended = graph("MatMul", graph("Softmax", scores), value)
    return graph("Reshape", graph("Transpose", attended, perm=[1, 0, 2]), [0, -1])


def _added(graph: Graph, dense: Dense, residual: Value, x: Value, output: Any) -> Value:
    x = dense(x, *_weights(output.dense), normalised=False)
    return _normalised(graph, graph("Add", residual, x), output.LayerNorm)


def _dense(graph: Graph, x: Value, weight: Floats, bias: Floats, *, normalised: bool) -> Value:
    return graph("Gemm", x, weight, bias, transB=1)


def _normalised(graph: Graph, x: Value, norm: Any) -> Value:
    return graph("LayerNormalization", x, *_weights(norm), epsilon=norm.eps)


def _weights(module: Any) -> tuple[Floats, Floats]:
    return _floats(module.weight.float()), _floats(module.bias.float())


def _floats(tensor: Any) -> Floats:
    array: Floats = tensor.detach().numpy()
    return array
