"""Opens `.keras` files, and says what is wrong with those that cannot be opened."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import keras

from keras_nli.errors import InputError, first_line
from keras_nli.files import StrPath
from keras_nli.formats import MODEL_FORMAT, check_format
from keras_nli.loading import model_file


def load(model: StrPath) -> Any:
    """The Keras model in a run folder or a `.keras` file."""
    path = model_file(model)
    config = _read_config(path)
    if not str(config.get("registered_name")).startswith("keras_nli>"):
        raise InputError(f"{path} is a Keras {config.get('class_name')}, not a keras-nli model.")
    try:
        check_format(str(path), config["config"].get("format_version"), MODEL_FORMAT)
        return keras.saving.load_model(path, safe_mode=True)
    except InputError:
        raise
    except Exception as error:  # Keras and HDF5 report damage in many ways.
        raise InputError(f"{path} is damaged: {first_line(error):.200}") from error


def _read_config(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            # Keras skips the checksums, and would load altered weights without a word.
            if damaged := archive.testzip():
                raise InputError(f"{path} is damaged: {damaged} fails its checksum.")
            return dict(json.loads(archive.read("config.json")))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError):
        raise InputError(f"{path} is damaged, or is not a Keras model.") from None
