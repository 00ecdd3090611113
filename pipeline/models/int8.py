"""Dense layers in 8-bit integers.

Rounded as they come, DeBERTa's activations are noise: a few channels of a few tokens are hundreds
of times the rest, and set the scale for all. So each block of channels is first rotated, which
spreads an outlier over its neighbours, and the weights are rotated back (Ashkboos et al., 2024).
"""

import numpy as np
from scipy.linalg import hadamard

from pipeline.models.graph import Graph, Value
from pipeline.models.memo import Floats

_BLOCK = 32
_ROTATION = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)
_LARGEST = 64
"""Without VNNI, x86 adds two products in 16 bits, which larger weights would overflow."""


def dense(graph: Graph, x: Value, weight: Floats, bias: Floats, *, normalised: bool) -> Value:
    """`x @ weight.T + bias`. Unless `x` is `normalised`, each token gets a scale of its own."""
    blocks = graph("MatMul", graph("Reshape", x, [-1, _BLOCK]), _ROTATION)
    x = graph("Reshape", blocks, [-1, weight.shape[1]])
    weight = (weight.reshape(-1, _BLOCK) @ _ROTATION).reshape(weight.shape).T
    steps = np.abs(weight).max(0).clip(min=1e-12) / _LARGEST
    rounded = np.round(weight / steps).astype(np.int8)
    if normalised:
        return graph("DynamicQuantizeMatMul", x, rounded, steps, "", bias)
    lengths = graph("Add", graph("ReduceL2", x, [1]), np.array(1e-12, np.float32))
    product = graph("DynamicQuantizeMatMul", graph("Div", x, lengths), rounded, steps)
    return graph("Add", graph("Mul", product, lengths), bias)
