"""Hides what TensorFlow's native code prints, and nothing that Python does."""

import faulthandler
import logging
import os
import sys

STANDARD_ERROR = 2


def silence_tensorflow() -> None:
    """Points the native standard error at nothing, and Python's at where that pointed.

    TensorFlow prints its first lines before it reads `TF_CPP_MIN_LOG_LEVEL`.
    """
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    for name in ("tensorflow", "absl"):
        logging.getLogger(name).addFilter(lambda record: record.levelno >= logging.ERROR)
    original = os.dup(STANDARD_ERROR)
    sys.stderr = os.fdopen(original, "w", buffering=1, errors="backslashreplace", closefd=False)
    with open(os.devnull, "wb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), STANDARD_ERROR)
    faulthandler.enable(sys.stderr)  # A native crash must still be seen.
