"""Which files of a folder or an archive are which split."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence

from more_itertools import unique_everseen

from keras_nli.data.sources import DATA_SUFFIXES, Source
from keras_nli.errors import InputError, InputWarning

UNNAMED_SPLIT = "data"
SPLIT_WORDS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
QUALIFIERS = ("matched", "mismatched")
SHARD = re.compile(r"-\d+-of-\d+(-[0-9a-f]+)?$")
# SciTail holds every split in four such folders. These are the ones of plain pairs, best first.
FORMAT_FOLDERS = ("snli_format", "tsv_format")


def split_name(text: str) -> str | None:
    """The split that a name such as `multinli_1.0_dev_matched` or `validation` speaks of."""
    words = re.findall("[a-z]+", text.lower())
    splits = [SPLIT_WORDS[word] for word in words if word in SPLIT_WORDS]
    return "_".join([splits[-1], *(q for q in QUALIFIERS if q in words)]) if splits else None


def split_order(name: str) -> tuple[int, str]:
    kinds = ["train", "dev", "test"]
    kind = name.partition("_")[0]
    return kinds.index(kind) if kind in kinds else len(kinds), name


def find_splits(files: Sequence[Source], corpus: str) -> dict[str, list[Source]]:
    """For each split its one file, or its numbered shards."""
    if len(files) == 1:
        return {split_name(files[0].path.stem) or UNNAMED_SPLIT: list(files)}
    candidates = defaultdict(list)
    for file in files:
        candidates[split_name(file.path.stem)].append(file)
    splits = {
        name: _choose(candidates[name], name, corpus)
        for name in sorted(filter(None, candidates), key=split_order)
    }
    if not splits:
        raise InputError(
            f"{corpus} holds no data file with train, dev or test in its name. Name one file."
        )
    folders = {file.path.parent for chosen in splits.values() for file in chosen}
    if unread := [file.name for file in candidates[None] if file.path.parent in folders]:
        message = f"Not read, because the name says no split: {', '.join(unread)}."
        warnings.warn(message, InputWarning, stacklevel=2)
    return splits


def _choose(files: Sequence[Source], split: str, corpus: str) -> list[Source]:
    nearest = min(map(_remoteness, files))
    files = [file for file in files if _remoteness(file) == nearest]
    by_stem = {file.path.parent / SHARD.sub("", file.path.stem): file for file in files}
    if len(by_stem) > 1:
        first, second, *_ = by_stem.values()
        raise InputError(
            f"{corpus} has more than one {split} split: {first.name} and {second.name}. "
            "Name one file, or a folder that holds one corpus."
        )
    suffix = min((file.path.suffix for file in files), key=DATA_SUFFIXES.index)
    # Keyed by path, so that a file and its gzipped copy count once.
    return list(unique_everseen((f for f in files if f.path.suffix == suffix), lambda f: f.path))


def _remoteness(file: Source) -> tuple[int, int]:
    """GLUE keeps the corpus it was made from in a folder below its own files."""
    folder = file.path.parent.name
    rank = FORMAT_FOLDERS.index(folder) if folder in FORMAT_FOLDERS else len(FORMAT_FOLDERS)
    return len(file.path.parts), rank
