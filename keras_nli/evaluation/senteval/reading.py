"""SentEval's file formats. Each reader maps a task's folder to its examples, by split."""

import codecs
import math
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from keras_nli.errors import InputError, InputWarning

BINARY = ("0", "1")
STARS = ("0", "1", "2", "3", "4")
QUESTION_TYPES = ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")
JUDGEMENTS = ("CONTRADICTION", "NEUTRAL", "ENTAILMENT")
PARTITIONS = {"tr": "train", "va": "dev", "te": "test"}
SICK_FILES = {"train": "train", "dev": "trial", "test": "test_annotated"}
UNSEEN_LABEL = -1  # No classifier predicts it.


class Example(NamedTuple):
    sentences: Sequence[str]  # One, or a pair.
    target: float  # A class index or a score.


Splits = dict[str, list[Example]]


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.number}: {problem}.")

    def fields(self, count: int, or_more: bool = False) -> list[str]:
        """Quotation marks are ordinary characters, so this is not CSV."""
        fields = self.text.split("\t")
        if len(fields) < count or (len(fields) > count and not or_more):
            expected = f"{'at least ' * or_more}{count} tab-separated fields"
            raise self.fault(f"expected {expected}, but found {len(fields)}")
        return fields

    def label(self, field: str, labels: Sequence[str]) -> int:
        if field.strip() not in labels:
            raise self.fault(f"{field[:40]!r} is not one of {', '.join(labels)}")
        return labels.index(field.strip())

    def score(self, field: str, lowest: int) -> float:
        try:
            score = float(field)
        except ValueError:
            score = math.nan
        if not lowest <= score <= 5:
            raise self.fault(f"{field[:40]!r} is not a score from {lowest} to 5")
        return score


def polarity(folder: Path, positive: str, negative: str) -> Splits:
    examples = [
        Example([line.text], label)
        for label, name in ((1, positive), (0, negative))
        for line in _lines(folder / name, "Latin-1")
    ]
    return {"train": examples}


def sst_binary(folder: Path) -> Splits:
    def example(line: Line) -> Example:
        sentence, label = line.fields(2)
        return Example([sentence], line.label(label, BINARY))

    return {s: list(map(example, _rows(folder / f"sentiment-{s}"))) for s in PARTITIONS.values()}


def sst_fine(folder: Path) -> Splits:
    def example(line: Line) -> Example:
        label, sentence = _label_then_sentence(line)
        return Example([sentence], line.label(label, STARS))

    return {s: list(map(example, _rows(folder / f"sentiment-{s}"))) for s in PARTITIONS.values()}


def trec(folder: Path) -> Splits:
    def example(line: Line) -> Example:
        label, question = _label_then_sentence(line)
        return Example([question], line.label(label.partition(":")[0], QUESTION_TYPES))

    files = {"train": "train_5500.label", "test": "TREC_10.label"}
    return {s: list(map(example, _rows(folder / name, "Latin-1"))) for s, name in files.items()}


def mrpc(folder: Path) -> Splits:
    def example(line: Line) -> Example:
        label, _, _, *pair = line.fields(5)
        return Example(pair, line.label(label, BINARY))

    files = {split: folder / f"msr_paraphrase_{split}.txt" for split in ("train", "test")}
    return {split: list(map(example, _below_header(path))) for split, path in files.items()}


def sick(folder: Path, relatedness: bool) -> Splits:
    def example(line: Line) -> Example:
        _, *pair, score, label = line.fields(5)
        return Example(pair, line.score(score, 1) if relatedness else line.label(label, JUDGEMENTS))

    files = {split: folder / f"SICK_{name}.txt" for split, name in SICK_FILES.items()}
    return {split: list(map(example, _below_header(path))) for split, path in files.items()}


def sts_benchmark(folder: Path) -> Splits:
    def example(line: Line) -> Example:
        score, *pair = line.fields(7, or_more=True)[4:7]
        return Example(pair, line.score(score, 0))

    return {s: list(map(example, _rows(folder / f"sts-{s}.csv"))) for s in PARTITIONS.values()}


def sts(folder: Path, subsets: Sequence[str]) -> Splits:
    splits = {}
    for subset in subsets:
        pairs, scores = (_lines(folder / f"STS.{kind}.{subset}.txt") for kind in ("input", "gs"))
        if len(pairs) != len(scores):
            shorter, longer = sorted((pairs, scores), key=len)
            raise longer[len(shorter)].fault(f"{shorter[0].path.name} ends before this line")
        splits[subset] = [
            Example(pair.fields(2, or_more=True)[:2], score.score(score.text, 0))
            for pair, score in zip(pairs, scores, strict=True)
            if score.text.strip()
        ]
    return splits


def probing(folder: Path, name: str) -> Splits:
    path = folder / f"{name}.txt"
    rows = []
    for line in _rows(path):
        partition, label, *_, sentence = line.fields(3, or_more=True)
        line.label(partition, list(PARTITIONS))
        rows.append((PARTITIONS[partition.strip()], label, sentence, line.number))
    labels = sorted({label for split, label, *_ in rows if split == "train"})
    indices = {label: index for index, label in enumerate(labels)}
    splits: Splits = {split: [] for split in PARTITIONS.values()}
    for split, label, sentence, _number in rows:
        splits[split].append(Example([sentence], indices.get(label, UNSEEN_LABEL)))
    if labels and (unseen := [number for _, label, _, number in rows if label not in indices]):
        message = (
            f"{path}, line {unseen[0]}: no training row has this label. "
            f"Such rows ({len(unseen):,} in all) count as errors."
        )
        warnings.warn(message, InputWarning, stacklevel=1)
    return splits


def _lines(path: Path, encoding: str = "UTF-8") -> list[Line]:
    if not path.is_file():
        raise InputError(f"{path} is missing. Give SentEval's data folder, or choose other tasks.")
    lines = []
    # As bytes, since Latin-1 text holds U+0085, at which `str.splitlines` would cut a sentence.
    for number, raw in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if b"\0" in raw:
            raise Line(path, number, "").fault("a zero byte. The file is damaged or not text")
        try:
            lines.append(Line(path, number, raw.decode(encoding)))
        except UnicodeDecodeError:
            raise Line(path, number, "").fault(f"not {encoding} text") from None
    if not lines:
        raise InputError(f"{path} is empty.")
    return lines


def _rows(path: Path, encoding: str = "UTF-8") -> Iterator[Line]:
    return (line for line in _lines(path, encoding) if line.text.strip())


def _below_header(path: Path) -> Iterator[Line]:
    """Rows begin with a number, so a file that has lost its header does not also lose a row."""
    return (line for line in _rows(path) if line.number > 1 or line.text[0].isdigit())


def _label_then_sentence(line: Line) -> list[str]:
    parts = line.text.split(maxsplit=1)
    if len(parts) < 2:
        raise line.fault("expected a label, a space and a sentence")
    return parts
