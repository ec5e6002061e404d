"""What the contenders at `encode` share."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.workload import Job, Workload


def encoding_job(
    encode: Callable[[list[str]], object], workload: Workload, count: int, singly: bool
) -> Job:
    sentences = workload.sentences(count)
    calls = [[text] for text in sentences] if singly else [sentences]

    def run() -> None:
        for texts in calls:
            encode(texts)

    encode(calls[0][:64])
    return Job(run, len(sentences) if singly else workload.worth_in_sentences(sentences))


def onnx_folder(workload: Workload, int8: bool) -> Path:
    return workload.folder / ("onnx-int8" if int8 else "onnx-float32")
