"""Builds a model and fits it."""

import logging
from dataclasses import dataclass, field
from typing import Any

from keras_nli.components.artifacts import Examples, Model, Vocabulary
from keras_nli.components.base import Component, Context
from keras_nli.components.settings import ClassifierSettings, GeneratorSettings, TrainingSettings
from keras_nli.data.labels import NOT_ENTAILMENT
from keras_nli.errors import InputError
from keras_nli.evaluation.classification import folding
from keras_nli.files import write_json
from keras_nli.formats import MODEL_FILE

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Trainer(Component[Model]):
    """Keeps the epoch that did best on the dev pairs."""

    examples: Component[Examples]
    vocabulary: Component[Vocabulary]
    model: ClassifierSettings | GeneratorSettings = field(default_factory=ClassifierSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)

    output_type = Model

    def execute(self, context: Context) -> None:
        import keras

        from keras_nli.layers.batches import resolve_path
        from keras_nli.training.callbacks import StopOnDivergence, paper_callbacks
        from keras_nli.training.progress import ProgressBar

        examples, training = context[self.examples], self.training
        if isinstance(self.model, ClassifierSettings):
            _check_labels(examples)
        keras.utils.set_random_seed(training.seed)
        model = _build(self.model, context[self.vocabulary], examples.labels)
        optimizer = {"adam": keras.optimizers.Adam, "sgd": keras.optimizers.SGD}[training.optimizer]
        model.compile(optimizer(training.learning_rate, global_clipnorm=training.clip_norm))
        logger.info(
            "%s with %s parameters, on the %s LSTM path",
            self.model.architecture,
            f"{model.count_params():,}",
            resolve_path(self.model.lstm_path),
        )
        schedule = paper_callbacks(
            decay=training.decay,
            min_learning_rate=training.min_learning_rate,
            patience=training.patience,
            keep_best="val_loss" if isinstance(self.model, GeneratorSettings) else "val_accuracy",
        )
        history = model.fit(
            model.dataset(examples.pairs("train"), training.batch_size, seed=training.seed),
            validation_data=model.dataset(
                examples.pairs("dev"), training.batch_size, shuffle=False
            ),
            epochs=training.epochs,
            callbacks=[*schedule, ProgressBar(), StopOnDivergence()],
            verbose=0,
        )
        # A copy has no optimiser, whose state is twice the size of the weights.
        model.clone().save(context.output / MODEL_FILE)
        write_json(context.output / "history.json", history.history)


def _check_labels(examples: Examples) -> None:
    """Finds now what would otherwise show only when the trained model is scored."""
    labels = examples.labels
    if NOT_ENTAILMENT in labels and {"neutral", "contradiction"} & set(labels):
        raise InputError(
            f"The data mixes two-way and three-way labels: {', '.join(labels)}. Make them agree, "
            "as with --label-map neutral=not_entailment,contradiction=not_entailment."
        )
    for split in examples.splits.values():
        try:
            folding(labels, set(split["labels"]))
        except InputError as error:
            raise InputError(f"{split['source']}: {error}") from None


def _build(
    settings: ClassifierSettings | GeneratorSettings,
    vocabulary: Vocabulary,
    labels: tuple[str, ...],
) -> Any:
    from keras_nli.models import EntailmentGenerator, NLIClassifier, SentenceEncoder

    arguments = settings.model_dump()
    arguments |= {"tokenizer": vocabulary.tokenizer(), "embeddings": vocabulary.embeddings()}
    if isinstance(settings, GeneratorSettings):
        return EntailmentGenerator(**arguments)
    head = {name: arguments.pop(name) for name in ("hidden_units", "dropout")}
    return NLIClassifier(SentenceEncoder(**arguments), labels, **head)
