"""SentEval: transfer and probing tasks for frozen sentence vectors."""

from keras_nli.evaluation.senteval.harness import senteval

__all__ = ["senteval"]
