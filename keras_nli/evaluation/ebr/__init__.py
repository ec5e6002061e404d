"""EBR: the share of generated hypotheses that entailment recognisers accept."""

from keras_nli.evaluation.ebr.judge import Judge
from keras_nli.evaluation.ebr.metric import ebr

__all__ = ["Judge", "ebr"]
