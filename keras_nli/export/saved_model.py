"""SavedModels that take raw strings."""

from collections.abc import Callable
from pathlib import Path

import tensorflow as tf

from keras_nli.decoding.writer import LENGTH_PENALTY
from keras_nli.errors import InputError
from keras_nli.export.versions import new_version
from keras_nli.files import StrPath, write_json
from keras_nli.models import EntailmentGenerator, NLIClassifier, SentenceEncoder
from keras_nli.models.base import TextModel

Signature = Callable[..., dict[str, tf.Tensor]]


def export_saved_model(model: TextModel, folder: StrPath) -> Path:
    """Writes the next numbered version under `folder`, as TF Serving expects, and returns it."""
    with new_version(folder) as version:
        write_saved_model(model, version.draft)
    return version.path


def write_saved_model(model: TextModel, path: Path) -> None:
    # Stock LSTM layers traced on a GPU would tie the export to cuDNN.
    model = model.clone(lstm_path="packed")
    # Tracking only these, not the Keras model, stores each weight once.
    root = tf.Module()
    root.weights = [weight.value for weight in model.weights]
    root.vocabulary = model.tokenizer.table
    signatures = _signatures(model)
    tf.saved_model.save(root, str(path), signatures=signatures)
    if isinstance(model, NLIClassifier):  # Names the columns of `probabilities`.
        write_json(path / "assets.extra" / "labels.json", model.labels)


def _signatures(model: TextModel) -> dict[str, Signature]:
    if isinstance(model, NLIClassifier):
        return {"serving_default": _classify(model), "encode": _encode(model.encoder)}
    if isinstance(model, SentenceEncoder):
        return dict.fromkeys(["serving_default", "encode"], _encode(model))
    if isinstance(model, EntailmentGenerator):
        return {"serving_default": _generate(model)}
    raise InputError(f"Cannot export a {type(model).__name__}.")


def _classify(model: NLIClassifier) -> Signature:
    @_takes_strings("premise", "hypothesis")
    def classify(premise: tf.Tensor, hypothesis: tf.Tensor) -> dict[str, tf.Tensor]:
        tf.debugging.assert_equal(
            tf.size(premise), tf.size(hypothesis), "Send one hypothesis for each premise."
        )
        ids = {"premise": model.tokenizer(premise), "hypothesis": model.tokenizer(hypothesis)}
        probabilities = model(ids, training=False)
        label = tf.gather(model.labels, tf.argmax(probabilities, axis=1))
        return {"label": label, "probabilities": probabilities}

    return classify


def _encode(encoder: SentenceEncoder) -> Signature:
    @_takes_strings("text")
    def encode(text: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"embedding": tf.cast(encoder(encoder.tokenizer(text), training=False), tf.float32)}

    return encode


def _generate(model: EntailmentGenerator) -> Signature:
    @_takes_strings("premise")
    def generate(premise: tf.Tensor) -> dict[str, tf.Tensor]:
        greedy = model.writer.beams_in_graph(premise, tf.constant(1), tf.constant(LENGTH_PENALTY))
        hypotheses, scores = (tf.ensure_shape(output, [None, 1]) for output in greedy)
        return {"hypotheses": hypotheses, "scores": scores}

    return generate


def _takes_strings(*names: str) -> Callable[[Signature], Signature]:
    specs = [tf.TensorSpec([None], tf.string, name=name) for name in names]
    return tf.function(input_signature=specs, autograph=False)
