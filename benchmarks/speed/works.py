"""What is timed, who competes, and the targets."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.speed.workload import SCALES, SENTENCES


@dataclass(frozen=True)
class Contender:
    """`job` names a function, as `module:name`, from the workload and `settings` to a `Job`."""

    name: str
    job: str
    settings: dict[str, Any] = field(default_factory=dict)
    needs: str | None = None  # An optional package


@dataclass(frozen=True)
class Target:
    """The rate of `contender` is at least `ratio` times that of the best of `peers`."""

    contender: str
    peers: str  # How their names start
    ratio: float


@dataclass(frozen=True)
class Work:
    """The first contender is the one to which the others are compared."""

    title: str
    item: str
    contenders: list[Contender]
    targets: list[Target] = field(default_factory=list)
    prepare: str | None = None  # As `Contender.job`. It writes files that the contenders share.


OURS, INT8 = "keras-nli", "keras-nli, ONNX int8"
_PACKAGE = "benchmarks.speed"


def _keras(name: str, job: str, **settings: Any) -> Contender:
    return Contender(name, f"{_PACKAGE}.keras_jobs:{job}", settings)


def _torch(name: str, job: str, **settings: Any) -> list[Contender]:
    """Users write it either way, and which is faster depends on the work and the machine."""
    job = f"{_PACKAGE}.torch_jobs:{job}"
    return [
        Contender(f"{name}, {layout}", job, settings | {"packed": layout == "packed"}, "torch")
        for layout in ("padded", "packed")
    ]


def _onnx(name: str, **settings: Any) -> Contender:
    return Contender(name, f"{_PACKAGE}.onnx_jobs:encode", settings, "onnxruntime")


def _decoding(title: str, count: int, width: int) -> Work:
    return Work(
        title,
        "premises",
        [
            _keras(OURS, "generate", count=count, width=width),
            *_torch("PyTorch", "generate", count=count, width=width),
        ],
        [Target(OURS, "PyTorch", 1)],
        prepare=f"{_PACKAGE}.keras_jobs:write_generator",
    )


def _scaling(method: str) -> Work:
    small, large = (_keras(f"{size:,} pairs", f"{method}_file", size=size) for size in SCALES)
    title = f"Ten times the data: `{method}` from a file, with 8 units"
    return Work(title, "pairs", [large, small], [Target(large.name, small.name, 10 / 11)])


WORKS = {
    "fit": Work(
        "Training, batch 64",
        "pairs",
        [
            _keras(OURS, "train", count=8),
            _keras("`model.fit`", "fit", order="shuffled", count=8),
            _keras("`model.fit`, given length-sorted pairs", "fit", order="sorted", count=8),
            *_torch("PyTorch, length-sorted", "fit", order="sorted", count=8),
            *_torch("PyTorch, shuffled", "fit", order="shuffled", count=2),
            _keras("Stock Keras layers, shuffled", "fit", order="shuffled", count=1, stock=True),
            _keras("Ceiling", "ceiling", training=True),
        ],
        [Target(OURS, "PyTorch, length-sorted", 1.5), Target(OURS, "PyTorch, shuffled", 3)],
    ),
    "fit-small": Work(
        "Training at the presets' size of 128 units, batch 64",
        "pairs",
        [
            _keras(OURS, "train", count=47, units=128),
            _keras(
                "`model.fit`, given length-sorted pairs", "fit", order="sorted", count=24, units=128
            ),
            *_torch("PyTorch, length-sorted", "fit", order="sorted", count=24, units=128),
            _keras("Ceiling", "ceiling", training=True, units=128),
        ],
        [Target(OURS, "PyTorch, length-sorted", 2)],
    ),
    "encode": Work(
        f"`encode`, {SENTENCES:,} sentences",
        "sentences",
        [
            _keras(OURS, "encode", count=SENTENCES),
            _onnx(INT8, count=SENTENCES // 4, int8=True),
            _onnx("keras-nli, ONNX float32", count=SENTENCES // 10, int8=False),
            *_torch("PyTorch, length-sorted", "encode", count=SENTENCES, share=0.15),
            _keras("Stock Keras layers", "encode", count=SENTENCES // 10, stock=True),
            _keras("Ceiling", "ceiling", training=False),
        ],
        [Target(OURS, "PyTorch", 1.5), Target(INT8, "PyTorch", 2)],
        prepare=f"{_PACKAGE}.keras_jobs:write_onnx",
    ),
    "latency": Work(
        "`encode`, one sentence a call",
        "sentences",
        [
            _keras(OURS, "encode", count=30, singly=True),
            _onnx(INT8, count=30, int8=True, singly=True),
            _onnx("keras-nli, ONNX float32", count=30, int8=False, singly=True),
            *_torch("PyTorch", "encode_singly", count=30),
        ],
        [Target(INT8, "PyTorch", 5)],
        prepare=f"{_PACKAGE}.keras_jobs:write_onnx",
    ),
    "classify": Work(
        "`classify`, one premise against 1,000 hypotheses",
        "pairs",
        [_keras(OURS, "classify", count=1000), *_torch("PyTorch", "classify", count=1000)],
    ),
    "fit-scaling": _scaling("fit"),
    "classify-scaling": _scaling("classify"),
    "generator-fit": Work(
        "The generator's `fit`, batch 64",
        "pairs",
        [
            _keras(OURS, "fit_generator", count=1024),
            *_torch("PyTorch", "fit_generator", count=1024),
        ],
        [Target(OURS, "PyTorch", 1)],
    ),
    "greedy": _decoding("`generate`, greedy", count=750, width=1),
    "beam": _decoding("`generate`, a beam of 5", count=150, width=5),
}
