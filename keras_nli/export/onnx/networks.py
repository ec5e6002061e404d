"""The encoder and the classifier's head as ONNX models."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
import onnx

from keras_nli.export.onnx.batches import LSTM, Batch, FloatBatch, Int8Batch
from keras_nli.export.onnx.graph import Graph, Value
from keras_nli.export.onnx.quantization import quantize
from keras_nli.models import NLIClassifier, SentenceEncoder


def encoder_network(encoder: SentenceEncoder, int8: bool) -> onnx.ModelProto:
    """From `token_ids` (batch, tokens) to `embedding` (batch, dimensions)."""
    graph = Graph("encoder")
    token_ids = graph.input(np.int32, ["batch", "tokens"], "token_ids")
    batch = Int8Batch(graph, token_ids) if int8 else FloatBatch(graph, token_ids)
    pooled = [batch.max_pool(outputs) for outputs in _lstm_outputs(encoder, batch)]
    repeats = encoder.levels if encoder.hierarchy.wiring.tied else 1
    vectors = graph.op("Concat", *pooled * repeats, axis=1)
    graph.output(vectors, np.float32, ["batch", encoder.dimensions], "embedding")
    return graph.model()


def head_network(classifier: NLIClassifier, int8: bool) -> onnx.ModelProto:
    """From `premise` and `hypothesis` (batch, dimensions) to `probabilities` (batch, labels)."""
    graph, layer = Graph("head"), classifier.head.get_layer
    op = graph.op
    shape = ["batch", classifier.encoder.dimensions]
    u, v = (graph.input(np.float32, shape, side) for side in ("premise", "hypothesis"))
    x = op("Concat", u, v, op("Abs", op("Sub", u, v)), op("Mul", u, v), axis=1)
    for number in (1, 2):
        x = _dense(graph, x, layer(f"dense_{number}"), int8)
        x = op("LeakyRelu", x, alpha=layer(f"leaky_relu_{number}").negative_slope)
    x = op("Softmax", _dense(graph, x, layer("probabilities"), int8=False))
    graph.output(x, np.float32, ["batch", len(classifier.labels)], "probabilities")
    return graph.model()


def _lstm_outputs(encoder: SentenceEncoder, batch: Batch[Any]) -> Iterator[Value]:
    """As `BiLSTMHierarchy` wires them: level by level, forward before backward."""
    hierarchy, wiring = encoder.hierarchy, encoder.hierarchy.wiring
    levels = list(zip(hierarchy.forward_lstms, hierarchy.backward_lstms, strict=True))
    inputs = batch.words(_array(encoder.embedding.embeddings))
    states = [batch.state(*np.zeros((2, hierarchy.units), np.float32))] * 2
    for level, layers in enumerate(levels):
        has_next = level + 1 < len(levels)
        if wiring.initial_state == "trained":
            states = [batch.state(*state) for state in _array(hierarchy.initial_states)[level]]
        keep_state = has_next and wiring.initial_state == "previous"
        runs = [
            batch.run(_lstm(layer), inputs, state, keep_state)
            for layer, state in zip(layers, states, strict=True)
        ]
        outputs, states = [outputs for outputs, _ in runs], [state for _, state in runs]
        yield from outputs
        if has_next and wiring.stacked:
            inputs = batch.concatenate(*outputs)


def _lstm(layer: keras.layers.LSTM) -> LSTM:
    kernel, recurrent_kernel, bias = map(_array, layer.weights)
    return LSTM(kernel, recurrent_kernel, bias, layer.go_backwards)


def _dense(graph: Graph, x: Value, layer: keras.layers.Dense, int8: bool) -> Value:
    kernel, bias = _array(layer.kernel), _array(layer.bias)
    if not int8:
        return graph.op("Gemm", x, kernel, bias)
    # The head does little of the work but has many of the weights, so it is only stored small.
    values, scales = quantize(kernel, axis=0)
    product = graph.op("MatMul", x, graph.op("Cast", values, to=onnx.TensorProto.FLOAT))
    return graph.op("Add", graph.op("Mul", product, scales), bias)


def _array(weight: keras.Variable) -> np.ndarray:
    return np.asarray(keras.ops.convert_to_numpy(weight), np.float32)
