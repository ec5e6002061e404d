"""A corpus as named splits, from wherever the user keeps it."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from keras_nli.data.columns import pair_roles
from keras_nli.data.formats.detection import Content
from keras_nli.data.options import ReadOptions
from keras_nli.data.pairing import usable_pairs
from keras_nli.data.pairs import Pair
from keras_nli.data.rows import Row, Skipped
from keras_nli.data.sources import (
    STANDARD_INPUT,
    Source,
    data_members,
    is_archive,
    is_data_file,
    locate,
    spool,
)
from keras_nli.data.split_files import find_splits
from keras_nli.data.starter import starter_splits
from keras_nli.data.tfds import prepared_splits
from keras_nli.errors import InputError
from keras_nli.files import holding_file

STARTER = "starter"
TFDS_PREFIX = "tfds:"
FOLDER_DEPTH = 3


@dataclass
class Split:
    """The labelled pairs of one split, read afresh and streamed each time it is iterated.

    Attributes:
        name: Such as "train" or "dev_matched", or "data" for a file whose name does not say.
        source: Where the pairs come from, for messages.
        synthetic: Whether a program made the pairs.
        skipped: The rows that the latest iteration left out.
    """

    name: str
    source: str
    _read: Callable[[Skipped], Iterable[Pair]] = field(repr=False)
    synthetic: bool = False
    skipped: Skipped = field(default_factory=Skipped)

    def __iter__(self) -> Iterator[Pair]:
        self.skipped = Skipped()
        return iter(self._read(self.skipped))


def open_corpus(data: str, options: ReadOptions) -> dict[str, Split]:
    """The splits of a file, `-`, a folder, a zip archive, `starter` or `tfds:NAME`, train first."""
    data = os.fspath(data)
    if data == STARTER:
        return {name: _starter_split(name, pairs) for name, pairs in starter_splits().items()}
    if data.startswith(TFDS_PREFIX):
        return {
            name: _tfds_split(name, f"{data} ({name})", rows, options)
            for name, rows in prepared_splits(data.removeprefix(TFDS_PREFIX)).items()
        }
    return {
        name: Split(name, ", ".join(f.name for f in files), partial(_read_files, files, options))
        for name, files in find_splits(_files(data), data).items()
    }


def corpus_files(data: str) -> list[Path] | None:
    """The files that `open_corpus` reads, or None if they cannot be told without reading."""
    if data == STARTER:
        return []
    if data == STANDARD_INPUT or data.startswith(TFDS_PREFIX):
        return None
    if os.path.isdir(folder := os.path.expanduser(data)):  # noqa: PTH111, PTH112
        with warnings.catch_warnings(action="ignore"):  # Reading them gives the same warnings.
            splits = find_splits(_folder_files(Path(folder)), data)
        files = [source.file for sources in splits.values() for source in sources]
        return [file for file in files if file and file.is_file()]
    file = holding_file(data)
    return [file] if file else None


def _starter_split(name: str, pairs: list[Pair]) -> Split:
    return Split(name, "the synthetic starter corpus", lambda _: pairs, synthetic=True)


def _tfds_split(
    name: str, source: str, rows: Callable[[], Iterable[Row]], options: ReadOptions
) -> Split:
    return Split(name, source, lambda skipped: usable_pairs(rows(), source, options, skipped))


def _files(data: str) -> list[Source]:
    source = locate(data)
    path = source.file
    if path and not (data and os.path.exists(path)):  # noqa: PTH110 (pathlib raises on long names)
        raise InputError(
            f"There is no file or folder '{data}'. Data is a file, a folder, "
            f"'{STARTER}', or a name from TensorFlow Datasets such as '{TFDS_PREFIX}snli'."
        )
    if path and path.is_dir():
        return _folder_files(path)
    if data == STANDARD_INPUT or (path and not path.is_file()):  # A pipe can be read only once.
        source = spool(source.name, source.chunks())
    return data_members(source) if is_archive(source) else [source]


def _folder_files(folder: Path) -> list[Source]:
    patterns = ("/".join("*" * depth) for depth in range(1, FOLDER_DEPTH + 1))
    paths = sorted(
        path for pattern in patterns for path in folder.glob(pattern) if not path.is_dir()
    )
    return [locate(p) for p in paths if is_data_file(p.relative_to(folder).as_posix())]


def _read_files(files: Sequence[Source], options: ReadOptions, skipped: Skipped) -> Iterator[Pair]:
    for file in files:
        content = Content(file, options)
        yield from usable_pairs(content.rows(pair_roles(options)), content.name, options, skipped)
