"""A classifier's training pass, with a contrastive loss on its sentence vectors."""

from typing import Any

import tensorflow as tf

from keras_nli.errors import InputError
from keras_nli.models import NLIClassifier
from keras_nli.training.label_objectives import is_soft

TEMPERATURE = 0.05  # Of the cosines, as in SimCSE (Gao, Yao and Chen, 2021).


class PairForward:
    """Gives what calling the model gives, but encodes a sentence once however often it occurs."""

    def __init__(self, model: NLIClassifier, contrastive_weight: float = 0.0) -> None:
        if contrastive_weight and "entailment" not in model.labels:
            raise InputError(
                "training.contrastive_weight draws entailed sentences together, but the labels "
                f"are {', '.join(model.labels)}."
            )
        self.model, self.contrastive_weight = model, contrastive_weight

    def __call__(self, inputs: Any, targets: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor | float]:
        """Probabilities (batch, labels), and the weighted contrastive loss."""
        ids = self.model.get_layer("join")(inputs["premise"], inputs["hypothesis"])
        distinct, numbers = tf.raw_ops.UniqueV2(x=ids, axis=[0])
        vectors = self.model.encoder(tf.ensure_shape(distinct, [None, None]), training=True)
        premises, hypotheses = tf.split(tf.reshape(numbers, [-1]), 2)  # Each (batch,)
        u, v = (tf.gather_nd(vectors, side[:, None]) for side in (premises, hypotheses))
        probabilities = self.model.head([u, v], training=True)
        if not self.contrastive_weight:
            return probabilities, 0.0
        shares = targets if is_soft(targets) else tf.one_hot(targets, len(self.model.labels))
        entailed = shares[:, self.model.labels.index("entailment")]
        return probabilities, self.contrastive_weight * contrastive_loss(u, v, entailed, premises)


def contrastive_loss(
    u: tf.Tensor, v: tf.Tensor, entailed: tf.Tensor, premises: tf.Tensor
) -> tf.Tensor:
    """The mean cost of picking each premise's entailed hypothesis out of the batch, by cosine.

    Args:
        u, v: The vectors of the premises and of the hypotheses, each (batch, dimensions).
        entailed: (batch,) the probability that a pair is entailed, which weighs its cost.
        premises: (batch,) numbers that are equal where the premises are.
    """
    u, v = (tf.math.l2_normalize(tf.cast(side, tf.float32), axis=1) for side in (u, v))
    scores = tf.matmul(u, v, transpose_b=True) / TEMPERATURE  # (premises, hypotheses)
    # A premise's other entailed hypotheses are no wrong answers.
    also_right = (premises[:, None] == premises) & (entailed > 0.5)
    also_right &= ~tf.eye(tf.size(premises), dtype=tf.bool)
    costs = -tf.linalg.diag_part(tf.nn.log_softmax(tf.where(also_right, -1e9, scores)))
    return tf.reduce_mean(entailed * costs)
