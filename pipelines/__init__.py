"""Runs steps: your own, or those that a recipe describes."""

from keras_nli.pipelines.recipe import Recipe, load_recipe
from keras_nli.pipelines.runner import Run, run
from keras_nli.pipelines.training import train, tune

__all__ = ["Recipe", "Run", "load_recipe", "run", "train", "tune"]
