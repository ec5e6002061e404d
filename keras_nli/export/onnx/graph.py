"""Writes ONNX graphs as one writes expressions."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import helper, numpy_helper

# Old enough for any ONNX Runtime of recent years, whatever the `onnx` package defaults to.
IR_VERSION = 8
OPSETS = {"": 17, "com.microsoft": 1}

Value = str  # The name of a tensor in the graph. The empty name is an input left out.
Operand = Value | np.ndarray | np.generic | list[int]  # A list is int64 axes or sizes.
Shape = Sequence[int | str]


class Graph:
    """A graph, or the body of a loop in `outer`, whose values it can read."""

    def __init__(self, name: str, outer: "Graph | None" = None) -> None:
        self.proto = onnx.GraphProto(name=name)
        self._numbers: count[int] = outer._numbers if outer else count()
        self._domains: set[str] = outer._domains if outer else {""}

    def input(self, dtype: DTypeLike, shape: Shape, name: str = "") -> Value:
        name = name or self._name("input")
        self.proto.input.append(_describe(name, dtype, shape))
        return name

    def output(self, value: Value, dtype: DTypeLike, shape: Shape, name: str = "") -> None:
        if name:
            self.proto.node.append(helper.make_node("Identity", [value], [name]))
        self.proto.output.append(_describe(name or value, dtype, shape))

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        return self.ops(operator, 1, *operands, **attributes)[0]

    def ops(
        self, operator: str, results: int, *operands: Operand, domain: str = "", **attributes: Any
    ) -> list[Value]:
        """Applies an operator that has several results."""
        inputs = [self.value(operand) for operand in operands]
        outputs = [self._name(operator) for _ in range(results)]
        self._domains.add(domain)
        self.proto.node.append(
            helper.make_node(operator, inputs, outputs, domain=domain, **attributes)
        )
        return outputs

    def value(self, operand: Operand) -> Value:
        """Stores an array, once for each call."""
        if isinstance(operand, str):
            return operand
        array = np.array(operand, np.int64) if isinstance(operand, list) else np.asarray(operand)
        name = self._name("constant")
        self.proto.initializer.append(numpy_helper.from_array(array, name))
        return name

    def model(self) -> onnx.ModelProto:
        opsets = [helper.make_opsetid(domain, OPSETS[domain]) for domain in sorted(self._domains)]
        return helper.make_model(
            self.proto, ir_version=IR_VERSION, opset_imports=opsets, producer_name="keras-nli"
        )

    def _name(self, kind: str) -> str:
        return f"{kind}_{next(self._numbers)}"


def _describe(name: str, dtype: DTypeLike, shape: Shape) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, list(shape))
