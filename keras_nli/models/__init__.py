"""Importing this package registers the models with Keras, as `keras.saving.load_model` needs."""

from keras_nli.models.classifier import NLIClassifier
from keras_nli.models.encoder import SentenceEncoder
from keras_nli.models.generator import EntailmentGenerator

__all__ = ["EntailmentGenerator", "NLIClassifier", "SentenceEncoder"]
