"""Our models' weights, as the PyTorch peers name and shape them."""

import keras
import numpy as np

from keras_nli import EntailmentGenerator, NLIClassifier


def generator_weights(model: EntailmentGenerator) -> dict[str, np.ndarray]:
    part = model.readout.get_layer
    query, vector = part("attention").get_weights()
    weights = {"query.weight": query.T, "vector.weight": vector.T}
    weights["embedding.weight"] = model.embedding.get_weights()[0]
    for name, layer in [
        ("keys", model.keys),
        ("combine", part("combine")),
        ("logits", part("logits")),
    ]:
        weights |= _dense_weights(name, layer)
    for name, stack in [("encoder", model.encoder), ("decoder", model.decoder)]:
        for number, (lstm,) in enumerate(stack.lstms):
            weights |= _lstm_weights(f"{name}.{number}", lstm)
    return weights


def classifier_weights(model: NLIClassifier) -> dict[str, np.ndarray]:
    hierarchy = model.encoder.hierarchy
    weights = {"embedding.weight": model.encoder.embedding.get_weights()[0]}
    for lstms, suffix in [(hierarchy.forward_lstms, ""), (hierarchy.backward_lstms, "_reverse")]:
        for level, lstm in enumerate(lstms):
            weights |= _lstm_weights(f"lstms.{level}", lstm, suffix)
    for number, name in [(1, "dense_1"), (4, "dense_2"), (6, "probabilities")]:
        weights |= _dense_weights(f"head.{number}", model.head.get_layer(name))
    return weights


def _dense_weights(name: str, layer: keras.layers.Dense) -> dict[str, np.ndarray]:
    kernel, bias = layer.get_weights()
    return {f"{name}.weight": kernel.T, f"{name}.bias": bias}


def _lstm_weights(name: str, lstm: keras.layers.LSTM, suffix: str = "") -> dict[str, np.ndarray]:
    kernel, recurrent, bias = lstm.get_weights()
    parts = {"weight_ih": kernel.T, "weight_hh": recurrent.T, "bias_ih": bias, "bias_hh": 0 * bias}
    return {f"{name}.{part}_l0{suffix}": value for part, value in parts.items()}
