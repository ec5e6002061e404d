"""The work of an ONNX export, in a process that has no TensorFlow."""

import keras_nli
from benchmarks.speed.encoding import encoding_job, onnx_folder
from benchmarks.speed.workload import Job, Workload


def encode(workload: Workload, count: int, int8: bool, singly: bool = False) -> Job:
    (version,) = onnx_folder(workload, int8).glob("[0-9]*")
    return encoding_job(keras_nli.load(version).encode, workload, count, singly)
