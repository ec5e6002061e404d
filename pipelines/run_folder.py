"""The folder of a run. It may be shared with the user's own files, which are never touched."""

import json
from pathlib import Path

from keras_nli.errors import InputError
from keras_nli.files import StrPath, write_json
from keras_nli.formats import MODEL_FILE, RUN_FORMAT, check_format

MARKER = "keras-nli.json"
CONFIG_FILE = "config.yaml"
METRICS_FILE = "metrics.json"
OUR_NAMES = (MODEL_FILE, CONFIG_FILE, METRICS_FILE, "artifacts", "serving", "tensorboard")


def claim(folder: StrPath) -> Path:
    """Marks `folder` as a run's, unless a run would overwrite something that is not its own."""
    folder = Path(folder).expanduser()
    marker = folder / MARKER
    if marker.is_file():
        try:
            version = json.loads(marker.read_bytes())["format_version"]
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{marker} is damaged.") from None
        check_format(f"The run folder {folder}", version, RUN_FORMAT)
    elif folder.is_file():
        raise InputError(f"{folder} is a file. A run needs a folder.")
    elif taken := [name for name in OUR_NAMES if (folder / name).exists()]:
        raise InputError(
            f"{folder} is not a run folder, and a run would write over its {', '.join(taken)}. "
            "Choose another folder."
        )
    else:
        write_json(marker, {"format_version": RUN_FORMAT})
    return folder
