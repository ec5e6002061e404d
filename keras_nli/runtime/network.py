"""One .onnx file, run by ONNX Runtime on the CPU."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

from keras_nli.errors import InputError, first_line

ERRORS_ONLY = 3


class Network:
    """A function of arrays, with one (batch, width) result."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = ERRORS_ONLY
        options.intra_op_num_threads = thread_count()
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # Its errors share no base class.
            runtime = f"ONNX Runtime {onnxruntime.__version__}"
            raise InputError(f"{runtime} cannot run {path}: {first_line(error):.200}") from error
        self._inputs = [value.name for value in self._session.get_inputs()]
        self.width: int = self._session.get_outputs()[0].shape[1]

    def __call__(self, *arrays: np.ndarray) -> np.ndarray:
        return self._session.run(None, dict(zip(self._inputs, arrays, strict=True)))[0]


def thread_count() -> int:
    """`OMP_NUM_THREADS` if it is set, or else the CPUs that this process may use."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if wanted.isdecimal() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
