"""TFX-style steps: typed artifacts in, one typed artifact out."""

from keras_nli.components.artifacts import (
    Artifact,
    Evaluation,
    Examples,
    Hyperparameters,
    Model,
    PushedModel,
    Statistics,
    Validation,
    Vocabulary,
)
from keras_nli.components.base import Component, Context
from keras_nli.components.evaluator import Evaluator
from keras_nli.components.example_gen import ExampleGen
from keras_nli.components.infra_validator import InfraValidator
from keras_nli.components.pusher import Pusher
from keras_nli.components.settings import (
    ClassifierSettings,
    DataSettings,
    EmbeddingSettings,
    GateSettings,
    GeneratorSettings,
    TrainingSettings,
    TuningSettings,
    VocabularySettings,
)
from keras_nli.components.statistics_gen import StatisticsGen
from keras_nli.components.trainer import Trainer
from keras_nli.components.transform import Transform
from keras_nli.components.tuner import Tuner
from keras_nli.data.options import ReadOptions

__all__ = [
    "Artifact",
    "ClassifierSettings",
    "Component",
    "Context",
    "DataSettings",
    "EmbeddingSettings",
    "Evaluation",
    "Evaluator",
    "ExampleGen",
    "Examples",
    "GateSettings",
    "GeneratorSettings",
    "Hyperparameters",
    "InfraValidator",
    "Model",
    "PushedModel",
    "Pusher",
    "ReadOptions",
    "Statistics",
    "StatisticsGen",
    "Trainer",
    "TrainingSettings",
    "Transform",
    "Tuner",
    "TuningSettings",
    "Validation",
    "Vocabulary",
    "VocabularySettings",
]
