"""The pipeline that `keras-nli train` runs."""

import shutil
import tempfile
from pathlib import Path

from keras_nli.components import (
    Evaluator,
    ExampleGen,
    Pusher,
    StatisticsGen,
    Trainer,
    Transform,
)
from keras_nli.files import StrPath, atomic_path, write_json, write_text
from keras_nli.formats import MODEL_FILE
from keras_nli.pipelines.recipe import Recipe
from keras_nli.pipelines.run_folder import CONFIG_FILE, METRICS_FILE
from keras_nli.pipelines.runner import Run, run


def train(recipe: Recipe, folder: StrPath, *, push_to: StrPath | None = None) -> Run:
    """Takes a recipe's data through to a served model, and puts the results on top of `folder`."""
    if push_to is not None:  # Better to fail now than after the training.
        destination = Path(push_to).expanduser()
        destination.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=destination).close()
    examples = ExampleGen(recipe.data, recipe.reading)
    vocabulary = Transform(examples, recipe.vocabulary, recipe.embeddings)
    model = Trainer(examples, vocabulary, recipe.model, recipe.training)
    evaluation = Evaluator(examples, model)
    result = run([StatisticsGen(examples), Pusher(model, evaluation, push_to)], folder)

    # Last, so that a failed run leaves the results of the one before as they were.
    with atomic_path(result.folder / MODEL_FILE) as path:
        shutil.copyfile(result[model].file, path)
    write_json(result.folder / METRICS_FILE, result[evaluation].metrics)
    write_text(result.folder / CONFIG_FILE, recipe.to_yaml())
    return result
