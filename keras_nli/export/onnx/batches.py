"""The two ways to run an LSTM's weights in an ONNX graph: in float32, and in 8-bit integers.

Tensors are time-major here: (tokens, batch, width).
"""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from onnx import TensorProto

from keras_nli.export.onnx.graph import Graph, Operand, Value
from keras_nli.export.onnx.quantization import (
    OUTPUT_SCALE,
    ZERO,
    quantize_kernel,
    quantize_rows,
)

Inputs = TypeVar("Inputs")  # A vector for each token, laid out as the batch sees fit.


class State(NamedTuple):
    hidden: Value  # (batch, units)
    cell: Value
    bound: float = 1.0  # Of `hidden`. Only a trained state can exceed an LSTM's outputs.


class LSTM(NamedTuple):
    """A Keras LSTM's weights, with the gates in its order: input, forget, cell, output."""

    kernel: np.ndarray
    recurrent_kernel: np.ndarray
    bias: np.ndarray
    backwards: bool

    @property
    def units(self) -> int:
        return len(self.recurrent_kernel)


class Batch(ABC, Generic[Inputs]):
    """Sentences as (batch, tokens) ids, padded on the right with zeros."""

    def __init__(self, graph: Graph, token_ids: Value) -> None:
        self.graph = graph
        op = graph.op
        self.ids = op("Cast", op("Transpose", token_ids), to=TensorProto.INT64)
        self.size = op("Shape", self.ids, start=1)
        positions = op("Unsqueeze", self._range(op("Shape", self.ids, end=1)), [1])
        # (batch,). As in `token_mask`, an empty sentence is read as one padding token.
        self.last = op(
            "ReduceMax", op("Mul", op("Sign", self.ids), positions), axes=[0], keepdims=0
        )
        self.lengths = op("Add", self.last, [1])
        # (tokens, batch, 1). Outputs are within ±1, so with this added, padding never wins.
        is_padding = op("Unsqueeze", op("Greater", positions, self.last), [2])
        self.handicap = op("Where", is_padding, np.float32(-3), np.float32(0))

    @abstractmethod
    def words(self, embeddings: np.ndarray) -> Inputs:
        """Looks the ids up in a (vocabulary, width) table."""

    @abstractmethod
    def run(
        self, lstm: LSTM, inputs: Inputs, state: State, keep_state: bool
    ) -> tuple[Value, State]:
        """The outputs, and `state`: with `keep_state`, as it is after the last real token."""

    @abstractmethod
    def concatenate(self, forward: Value, backward: Value) -> Inputs:
        """Joins a BiLSTM's outputs, for the next to read."""

    def state(self, hidden: np.ndarray, cell: np.ndarray) -> State:
        """The same (units,) vectors for every sentence."""
        shape = self.graph.op("Concat", self.size, [len(hidden)], axis=0)
        bound = max(1.0, float(np.abs(hidden).max()))
        return State(
            self.graph.op("Expand", hidden, shape), self.graph.op("Expand", cell, shape), bound
        )

    def max_pool(self, outputs: Value) -> Value:
        """(batch, units) maxima over the real tokens."""
        handicapped = self.graph.op("Add", outputs, self.handicap)
        return self.graph.op("ReduceMax", handicapped, axes=[0], keepdims=0)

    def _range(self, size: Value) -> Value:
        return self.graph.op("Range", np.int64(0), self.graph.op("Squeeze", size), np.int64(1))


class FloatBatch(Batch[Value]):
    """Uses ONNX's LSTM operator, and no operator outside the standard."""

    def words(self, embeddings: np.ndarray) -> Value:
        return self.graph.op("Gather", embeddings, self.ids)

    def run(self, lstm: LSTM, inputs: Value, state: State, keep_state: bool) -> tuple[Value, State]:
        op = self.graph.op
        outputs, hidden, cell = self.graph.ops(
            "LSTM",
            3,
            inputs,
            _onnx_layout(lstm.kernel),
            _onnx_layout(lstm.recurrent_kernel),
            np.pad(_onnx_layout(lstm.bias), [(0, 0), (0, len(lstm.bias))]),  # ONNX has two biases.
            op("Cast", self.lengths, to=TensorProto.INT32),
            *(op("Unsqueeze", part, [0]) for part in (state.hidden, state.cell)),
            hidden_size=lstm.units,
            direction="reverse" if lstm.backwards else "forward",
        )
        if keep_state:
            state = State(op("Squeeze", hidden, [0]), op("Squeeze", cell, [0]))
        return op("Squeeze", outputs, [1]), state

    def concatenate(self, forward: Value, backward: Value) -> Value:
        return self.graph.op("Concat", forward, backward, axis=2)


class Rows(NamedTuple):
    """Quantised vectors, each stored once however many tokens have it."""

    values: Value  # (rows, width)
    scales: Operand  # (rows, 1), or one for all
    of_tokens: Value  # (tokens, batch) row numbers


class Int8Batch(Batch[Rows]):
    """Spells the LSTM's step out. A backward LSTM's outputs stay in the order it made them in.

    ONNX Runtime's own quantised LSTM takes its scales from the whole batch, so a vector would
    depend on its neighbours. It also projects every token, where this projects each distinct word.
    """

    def words(self, embeddings: np.ndarray) -> Rows:
        op = self.graph.op
        words, _, rows = self.graph.ops("Unique", 3, op("Reshape", self.ids, [-1]))
        values, scales = (op("Gather", table, words) for table in quantize_rows(embeddings))
        return Rows(values, scales, op("Reshape", rows, op("Shape", self.ids)))

    def run(self, lstm: LSTM, inputs: Rows, state: State, keep_state: bool) -> tuple[Value, State]:
        op = self.graph.op
        projected = op("Mul", _product(self.graph, inputs.values, lstm.kernel), inputs.scales)
        scale = np.float32(OUTPUT_SCALE * state.bound)
        _, _, outputs, *cells = self.graph.ops(
            "Scan",
            3 + keep_state,
            _quantize(self.graph, state.hidden, scale),
            state.cell,
            self._reverse(inputs.of_tokens) if lstm.backwards else inputs.of_tokens,
            body=self._step(lstm, projected, scale, keep_state).proto,
            num_scan_inputs=1,
        )
        if keep_state:  # The loop runs on through the padding, so its own last state is no use.
            state = State(self._at_last_token(outputs), self._at_last_token(cells[0]))
        return outputs, state

    def concatenate(self, forward: Value, backward: Value) -> Rows:
        op = self.graph.op
        joined = op("Flatten", op("Concat", forward, self._reverse(backward), axis=2), axis=2)
        rows = op("Reshape", self._range(op("Size", self.ids)), op("Shape", self.ids))
        return Rows(_quantize(self.graph, joined, OUTPUT_SCALE), OUTPUT_SCALE, rows)

    def _step(self, lstm: LSTM, projected: Value, scale: np.float32, keep_cells: bool) -> Graph:
        """Carries the quantised hidden state and the cell, and emits the output."""
        step, shape = Graph("step", self.graph), ["batch", lstm.units]
        op = step.op
        hidden, cell = step.input(np.uint8, shape), step.input(np.float32, shape)
        rows = step.input(np.int64, ["batch"])
        recurrent = _product(step, hidden, lstm.recurrent_kernel * scale, lstm.bias)
        i, f, g, o = step.ops(
            "Split", 4, op("Add", recurrent, op("Gather", projected, rows)), axis=1
        )
        kept = op("Mul", op("Sigmoid", f), cell)
        cell = op("Add", kept, op("Mul", op("Sigmoid", i), op("Tanh", g)))
        output = op("Mul", op("Sigmoid", o), op("Tanh", cell))
        step.output(_quantize(step, output, scale), np.uint8, shape)
        for value in [cell, output, op("Identity", cell)] if keep_cells else [cell, output]:
            step.output(value, np.float32, shape)
        return step

    def _reverse(self, tokens: Value) -> Value:
        return self.graph.op("ReverseSequence", tokens, self.lengths)

    def _at_last_token(self, vectors: Value) -> Value:
        op = self.graph.op
        places = (op("Unsqueeze", index, [1]) for index in (self.last, self._range(self.size)))
        return op("GatherND", vectors, op("Concat", *places, axis=1))


def _onnx_layout(weights: np.ndarray) -> np.ndarray:
    """(..., 4 * units) as (1, 4 * units, ...), with the gates in ONNX's order."""
    i, f, g, o = np.split(weights.T, 4)
    return np.concatenate([i, o, f, g])[None]


def _quantize(graph: Graph, vectors: Value, scale: np.float32) -> Value:
    return graph.op("QuantizeLinear", vectors, scale, ZERO)


def _product(graph: Graph, values: Value, kernel: np.ndarray, bias: Operand = "") -> Value:
    """`(values - ZERO) @ kernel + bias` in float32, computed in integers."""
    integers, scales = quantize_kernel(kernel)
    operands = values, integers, np.float32(1), scales, ZERO, "", bias
    return graph.op("MatMulIntegerToFloat", *operands, domain="com.microsoft")
