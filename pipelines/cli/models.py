"""The `--model` option."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from keras_nli.errors import InputError

model_option = click.option(
    "--model", metavar="MODEL", required=True, help="A run folder, a .keras file or an ONNX export."
)

_NEEDED = {
    "classify": "a classifier",
    "encode": "a classifier or a sentence encoder",
    "generate": "a generator",
}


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
