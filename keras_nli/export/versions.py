"""Numbered versions in the folder that TF Serving watches."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from keras_nli.files import PARTIAL_PREFIX, StrPath


@dataclass
class Version:
    draft: Path
    path: Path = field(init=False)  # Known once the draft is published.


@contextmanager
def new_version(folder: StrPath) -> Iterator[Version]:
    """Write to `draft`. It then takes the next number in one step, so no server sees a part."""
    folder = Path(folder).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=folder) as scratch:
        version = Version(Path(scratch) / "draft")
        yield version
        for number in count(max(version_numbers(folder), default=0) + 1):
            try:
                version.path = version.draft.rename(folder / str(number))
                return
            except OSError as error:  # Another writer may have taken the number.
                if error.errno not in (errno.EEXIST, errno.ENOTEMPTY):
                    raise


def version_numbers(folder: Path) -> list[int]:
    return sorted(int(path.name) for path in folder.iterdir() if path.name.isdecimal())


def newest_version(folder: StrPath) -> Path | None:
    """The one that a server would choose."""
    folder = Path(folder).expanduser()
    numbered = (p for p in folder.glob("*") if p.name.isdecimal()) if folder.is_dir() else ()
    return max(numbered, key=lambda path: int(path.name), default=None)
