"""Builds a model and fits it."""

import logging
import shutil
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from more_itertools import ilen

from keras_nli.components.artifacts import Examples, Hyperparameters, Model, Vocabulary
from keras_nli.components.base import Component, Context
from keras_nli.components.settings import (
    ClassifierSettings,
    GeneratorSettings,
    TrainingSettings,
    with_values,
)
from keras_nli.data.holdout import fingerprint
from keras_nli.data.pairs import Pair
from keras_nli.digests import digest_of, file_digest
from keras_nli.errors import InputError, InputWarning
from keras_nli.files import files_in, write_json
from keras_nli.formats import MODEL_FILE
from keras_nli.training.roles import training_role

BUILD_SETTINGS = {"optimizer", "learning_rate", "average_steps", "precision", "seed"}
FOR_CLASSIFIERS = ("group_premises", "contrastive_weight", "calibrate")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Trainer(Component[Model]):
    """Keeps the epoch that did best on the dev pairs. An interrupted training resumes.

    `hyperparameters`, from a `Tuner`, overrule the settings that were searched. Training starts
    from the weights of `base_model`, which `vocabulary` must have been given too.
    """

    examples: Component[Examples]
    vocabulary: Component[Vocabulary]
    model: ClassifierSettings | GeneratorSettings = field(default_factory=ClassifierSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    hyperparameters: Component[Hyperparameters] | None = None
    base_model: Component[Model] | None = None

    output_type = Model
    shared_by = "TF_CONFIG"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in FOR_CLASSIFIERS:
            if getattr(self.training, name) and isinstance(self.model, GeneratorSettings):
                raise InputError(f"training.{name} is for classifiers, and this is a generator.")

    def files_read(self) -> list[Path]:
        return []  # A setting such as "hbmp" is no path, even beside a folder of that name.

    def execute(self, context: Context) -> None:
        from keras_nli.training.callbacks import StopOnDivergence
        from keras_nli.training.checkpoints import Checkpoints
        from keras_nli.training.loop import ResumableFit
        from keras_nli.training.pair_forward import PairForward
        from keras_nli.training.temperature import calibrate

        examples, vocabulary = context[self.examples], context[self.vocabulary]
        winner = context[self.hyperparameters].best if self.hyperparameters else {}
        settings = with_values(self.model, "model", winner)
        training = with_values(self.training, "training", winner)
        is_classifier = isinstance(settings, ClassifierSettings)
        if is_classifier:
            examples.check_labels()
        is_chief = training_role() != "worker"
        _check_workers_agree(examples, vocabulary, settings.model_dump(), training.model_dump())

        base = self.base_model and context[self.base_model].load()
        model = _build(settings, training, vocabulary, examples.labels, base)
        order = {"group_premises": training.group_premises} if is_classifier else {}

        train, dev = (_long_enough(examples, role, training) for role in ("train", "dev"))

        def batches(epoch: int) -> Any:
            seed = fingerprint(f"{training.seed}:{epoch}") % 2**31
            return model.dataset(train, training.batch_size, seed=seed, **order)

        history = ResumableFit(
            model,
            batches,
            model.dataset(dev, training.batch_size, shuffle=False),
            _schedule(training, is_classifier),
            observers=[StopOnDivergence(), *(_reporters(context, examples) if is_chief else [])],
            checkpoints=Checkpoints(context.workspace) if is_chief else None,
            forward=PairForward(model, training.contrastive_weight) if is_classifier else None,
        ).run(training.epochs)
        if is_chief:
            # A copy has no optimiser, whose state is twice the size of the weights, and is in
            # float32 on the LSTM path that was asked for.
            finished = model.clone(settings.lstm_path)
            if training.calibrate:
                temperature = calibrate(finished, examples.pairs("dev"))
                logger.info("Calibrated on the dev pairs, with a temperature of %.2f", temperature)
            finished.save(context.output / MODEL_FILE)
            write_json(context.output / "history.json", history)


def _build(
    settings: ClassifierSettings | GeneratorSettings,
    training: TrainingSettings,
    vocabulary: Vocabulary,
    labels: tuple[str, ...],
    base_model: Any,
) -> Any:
    from keras_nli.layers.batches import resolve_path
    from keras_nli.training.building import build_model
    from keras_nli.training.devices import choose_strategy
    from keras_nli.training.replicas import replica_clip_norm

    strategy, devices = choose_strategy(training.device)
    on_cpu = training.device == "cpu" and settings.lstm_path == "auto"
    path = "packed" if on_cpu else resolve_path(settings.lstm_path)
    tokenizer = vocabulary.tokenizer()
    has_new_words = base_model and tokenizer.vocabulary != base_model.tokenizer.vocabulary
    if has_new_words and not settings.train_embeddings:
        message = "The new words stay as good as unknown, since model.train_embeddings is false."
        warnings.warn(message, InputWarning, stacklevel=1)
    with strategy.scope():
        model = build_model(
            tokenizer,
            embeddings=vocabulary.embeddings(),
            labels=labels,
            base_model=base_model,
            clip_norm=replica_clip_norm(training.clip_norm),
            lstm_path=path,
            **settings.model_dump(exclude={"lstm_path"}),
            **training.model_dump(include=BUILD_SETTINGS),
        )
    logger.info(
        "%s with %s parameters in %s, on %s, with the %s LSTM path",
        *(settings.architecture, f"{model.count_params():,}", training.precision, devices, path),
    )
    return model


def _long_enough(examples: Examples, role: str, training: TrainingSettings) -> Iterable[Pair]:
    from keras_nli.data.batching import PairStream

    pairs, least = examples.pairs(role), training.min_hypothesis_words
    if not least:
        return pairs
    kept = PairStream(pairs, keep=lambda pair: len(pair.hypothesis.split()) >= least)
    if not (count := ilen(kept)):
        raise InputError(f"No {role} pair has training.min_hypothesis_words, {least}.")
    logger.info("%s of %s %s hypotheses are long enough", f"{count:,}", f"{ilen(pairs):,}", role)
    return kept


def _schedule(training: TrainingSettings, is_classifier: bool) -> list[Any]:
    from keras_nli.training.callbacks import SCHEDULE_SETTINGS, Anneal, paper_callbacks

    settings = training.model_dump(include=SCHEDULE_SETTINGS)
    settings["keep_best"] = "val_accuracy" if is_classifier else "val_loss"
    if training.anneal:
        settings["decay"] = 1.0
        return [*paper_callbacks(**settings), Anneal(training.learning_rate)]
    return paper_callbacks(**settings)


def _reporters(context: Context, examples: Examples) -> list[Any]:
    from keras_nli.training.progress import ProgressBar
    from keras_nli.training.tensorboard import TensorBoardLogger

    folder = context.run_folder / "tensorboard" / context.workspace.name
    if not any(context.workspace.glob("*.npz")):  # This very training is being done again.
        shutil.rmtree(folder, ignore_errors=True)
    return [ProgressBar(), TensorBoardLogger(folder, examples.pairs("dev"))]


def _check_workers_agree(
    examples: Examples, vocabulary: Vocabulary, *settings: dict[str, Any]
) -> None:
    """Workers with other data would train another model, or wait for each other for ever."""
    from keras_nli.training.cluster import from_chief

    if training_role() == "alone":
        return
    files = [*examples.pairs("train").files, *examples.pairs("dev").files]
    files += files_in(vocabulary.path)
    own = digest_of([settings, list(map(file_digest, files))]).encode()
    if from_chief(own) != own:
        raise InputError("This worker's data, word vectors or settings differ from the chief's.")
