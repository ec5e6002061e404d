"""The encoder and the classifier's head as ONNX models."""

from collections.abc import Iterator

import keras
import numpy as np
from onnx import ModelProto

from keras_nli.export.onnx.graph import Graph, Value
from keras_nli.export.onnx.int8 import Int8
from keras_nli.export.onnx.precision import BiLSTM, Float32
from keras_nli.models import NLIClassifier, SentenceEncoder

_ONNX_GATES = [0, 3, 1, 2]  # Keras has input, forget, cell, output.


def encoder_network(encoder: SentenceEncoder, int8: bool) -> ModelProto:
    """From `token_ids` (batch, tokens) to `embedding` (batch, dimensions)."""
    graph = Graph("encoder")
    op = graph.op
    ids = op("Transpose", graph.input("token_ids", np.int32, ["batch", "tokens"]))
    lengths, is_padding = _lengths(graph, ids)
    # (tokens, 1, batch, 1). Outputs are within ±1, so with this added, padding never wins.
    handicap = op("Where", op("Unsqueeze", is_padding, [1, 3]), np.float32(-3), np.float32(0))
    pooled = [
        op("ReduceMax", op("Add", outputs, handicap), axes=[0], keepdims=0)
        for outputs in _levels(Int8(graph) if int8 else Float32(graph), encoder, ids, lengths)
    ]
    repeats = encoder.levels if encoder.hierarchy.wiring.tied else 1
    # (levels * 2, batch, units), less the units that int8 adds.
    vectors = op(
        "Slice", op("Concat", *pooled * repeats, axis=0), [0], [encoder.hierarchy.units], [2]
    )
    vectors = op("Flatten", op("Transpose", vectors, perm=[1, 0, 2]))
    return graph.model("embedding", vectors, ["batch", encoder.dimensions])


def head_network(classifier: NLIClassifier, int8: bool) -> ModelProto:
    """From `premise` and `hypothesis` (batch, dimensions) to `probabilities` (batch, labels)."""
    graph = Graph("head")
    op, layer = graph.op, classifier.head.get_layer
    shape: list[int | str] = ["batch", classifier.encoder.dimensions]
    u, v = (graph.input(side, np.float32, shape) for side in ("premise", "hypothesis"))
    x = op("Concat", u, v, op("Abs", op("Sub", u, v)), op("Mul", u, v), axis=1)
    for number in (1, 2):
        x = _dense(Int8(graph) if int8 else Float32(graph), layer(f"dense_{number}"), x)
        x = op("LeakyRelu", x, alpha=layer(f"leaky_relu_{number}").negative_slope)
    x = op("Softmax", _dense(Float32(graph), layer("probabilities"), x))
    return graph.model("probabilities", x, ["batch", len(classifier.labels)])


def _lengths(graph: Graph, ids: Value) -> tuple[Value, Value]:
    """(batch,) lengths and (tokens, batch) marks of padding, as `token_mask` has them."""
    op = graph.op
    positions = op("CumSum", op("Expand", np.int32(1), op("Shape", ids)), np.int32(0))  # From 1.
    last = op("ReduceMax", op("Mul", op("Sign", ids), positions), axes=[0], keepdims=0)
    lengths = op("Max", last, np.int32(1))  # An empty sentence is read as one padding token.
    return lengths, op("Greater", positions, lengths)


def _levels(
    precision: Float32, encoder: SentenceEncoder, ids: Value, lengths: Value
) -> Iterator[Value]:
    """Each BiLSTM's outputs (tokens, 2, batch, units), wired as in `BiLSTMHierarchy`."""
    op, hierarchy = precision.graph.op, encoder.hierarchy
    wiring = hierarchy.wiring
    state_shape = op("Concat", [2], op("Shape", lengths), [1], axis=0)

    def for_each_sentence(states: np.ndarray) -> list[Value]:
        """`states` is (direction, hidden or cell, units)."""
        parts = precision.state(states[:, 0], states[:, 1])
        return [op("Expand", part[:, None], state_shape) for part in parts]

    inputs = precision.embed(_array(encoder.embedding.embeddings), ids)
    outputs, state = "", []
    for level, lstms in enumerate(
        zip(hierarchy.forward_lstms, hierarchy.backward_lstms, strict=True)
    ):
        if wiring.initial_state == "trained":
            state = for_each_sentence(_array(hierarchy.initial_states)[level])
        elif wiring.initial_state == "zero" or level == 0:
            state = for_each_sentence(np.zeros((2, 2, hierarchy.units), np.float32))
        if wiring.stacked and level:
            inputs = op("Reshape", op("Transpose", outputs, perm=[0, 2, 1, 3]), [0, 0, -1])
        outputs, *state = precision.bilstm(_bilstm(*lstms), inputs, lengths, state)
        yield outputs


def _bilstm(forward: keras.layers.LSTM, backward: keras.layers.LSTM) -> BiLSTM:
    def by_gate(weight: keras.Variable) -> np.ndarray:
        return _array(weight).reshape(*weight.shape[:-1], 4, -1)[..., _ONNX_GATES, :]

    both = zip(forward.weights, backward.weights, strict=True)
    return BiLSTM(*(np.stack([by_gate(ahead), by_gate(behind)]) for ahead, behind in both))


def _dense(precision: Float32, layer: keras.layers.Dense, x: Value) -> Value:
    return precision.graph.op("Add", precision.product(x, _array(layer.kernel)), _array(layer.bias))


def _array(weight: keras.Variable) -> np.ndarray:
    return np.asarray(keras.ops.convert_to_numpy(weight), np.float32)
