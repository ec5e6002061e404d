"""The `--model` option."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from keras_nli.errors import InputError
from keras_nli.presets import DEFAULT_CLASSIFIER

_NEEDED = {
    "classify": "a classifier",
    "encode": "a classifier or a sentence encoder",
    "generate": "a generator",
}


def model_option(default: str = DEFAULT_CLASSIFIER) -> Callable[[Any], Any]:
    return click.option(
        "--model",
        metavar="MODEL",
        default=default,
        show_default=True,
        help="A preset, a run folder, a .keras file or an ONNX export.",
    )


@contextmanager
def opened(path: str, ability: str) -> Iterator[Any]:
    """A model that has the method `ability`. Warnings about its input come once, at the end."""
    from keras_nli.loading import load
    from keras_nli.text.coverage import coverage_warnings

    model = load(path)
    if not hasattr(model, ability):
        kind = type(model).__name__
        raise InputError(f"This command needs {_NEEDED[ability]}, but {path} holds: {kind}.")
    with coverage_warnings():
        yield model
