"""An ONNX graph under construction. Its weights go straight to disk, and not through memory."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper, helper, numpy_helper

Value = str
"""The name of a tensor in the graph."""
Operand = Value | NDArray[Any] | list[int]

_OPSETS = {"": 21, "com.microsoft": 1}
_RUNTIME_ONLY = ("DynamicQuantizeMatMul", "FusedMatMul", "Gelu")
_INLINE_BYTES = 1024
_PAGE = 65_536
"""Weights that start on a page's edge can be mapped instead of read."""


class Graph:
    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._graph = onnx.GraphProto(name="encoder")

    def input(self, name: str, dtype: type, *shape: int | str) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: Value) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def __call__(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        result = f"{operator}{len(self._graph.node)}"
        domain = "com.microsoft" if operator in _RUNTIME_ONLY else ""
        node = helper.make_node(operator, inputs, [result], domain=domain, **attributes)
        self._graph.node.append(node)
        return result

    def constant(self, values: NDArray[Any] | list[int]) -> Value:
        array = np.array(values, np.int64) if isinstance(values, list) else values
        tensor = numpy_helper.from_array(array, f"constant{len(self._graph.initializer)}")
        if array.nbytes > _INLINE_BYTES:
            start = self._weights.seek(-self._weights.tell() % _PAGE, 1)
            self._weights.write(tensor.raw_data)
            file = Path(self._weights.name).name
            external_data_helper.set_external_data(tensor, file, start, array.nbytes)
            tensor.ClearField("raw_data")
        self._graph.initializer.append(tensor)
        return tensor.name

    def serialised(self) -> bytes:
        opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())
