"""Streams word vectors from the text formats of GloVe, word2vec and fastText."""

import gzip
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import numpy as np

from keras_nli.errors import InputError

MAX_LINE_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Entry:
    """One line. Most are never wanted, so its numbers are parsed only on demand."""

    word: str
    numbers: bytes
    path: Path
    line: int

    def vector(self) -> np.ndarray:
        try:
            vector = np.array(self.numbers.split(b" "), dtype=np.float32)
        except ValueError:
            vector = np.array([np.nan])
        if not np.isfinite(vector).all():
            raise _fault(self.path, self.line, f"'{self.word}' has a value that is not a number")
        return vector


def read_entries(path: Path, member: str | None = None) -> Iterator[Entry]:
    """The entries of a plain, gzip or zip file. `member` chooses among the files of a zip."""
    try:
        with _open(path, member) as file:
            yield from _entries(file, path)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} cannot be read, or is cut short: {error}.") from None


def _entries(file: IO[bytes], path: Path) -> Iterator[Entry]:
    width = count = 0
    promised = None
    for number, raw in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
        line = raw.removeprefix(BOM_UTF8) if number == 1 else raw
        line = line.rstrip(b" \r\n").replace(b"\t", b" ")
        if not line:
            continue
        if len(raw) == MAX_LINE_BYTES or (not count and b"\0" in line):
            raise _fault(path, number, "this is not text. Save the vectors in the text format")
        if not width:
            fields = line.split(b" ")
            if len(fields) == 2 and all(field.isdigit() for field in fields):
                promised, width = map(int, fields)
                continue
            width = _trailing_numbers(fields)
            if not width:
                raise _fault(path, number, "expected a word and then its numbers")
        word, numbers = _split(line, width, path, number)
        count += 1
        yield Entry(word.decode(errors="replace"), numbers, path, number)
    if not count:
        raise InputError(f"{path} holds no word vectors.")
    if promised is not None and count != promised:
        raise _fault(path, 1, f"the header promises {promised:,} vectors, but there are {count:,}")


def _split(line: bytes, width: int, path: Path, number: int) -> tuple[bytes, bytes]:
    if line.count(b" ") == width:
        word, _, numbers = line.partition(b" ")
        return word, numbers
    # Some of GloVe 840B's words hold spaces, so the numbers are counted off from the right.
    fields = line.split(b" ")
    if (found := _trailing_numbers(fields)) != width:
        hint = ". Is the file cut short?" if found < width else ""
        raise _fault(path, number, f"expected {width} numbers, found {found}{hint}")
    return b" ".join(fields[:-width]), b" ".join(fields[-width:])


def _trailing_numbers(fields: list[bytes]) -> int:
    """How many of the fields after the first are numbers, counting from the right."""
    for count, field in enumerate(reversed(fields[1:])):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields) - 1


@contextmanager
def _open(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        magic = file.peek(4)[:4]
        if magic.startswith(b"\x1f\x8b"):
            with gzip.open(file) as unpacked:
                yield cast(IO[bytes], unpacked)
        elif magic == b"PK\x03\x04":
            with (
                zipfile.ZipFile(file) as archive,
                archive.open(_member(archive, path, member)) as f,
            ):
                yield f
        else:
            yield file


def _member(archive: zipfile.ZipFile, path: Path, wanted: str | None) -> str:
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not name.startswith("__MACOSX/")
    ]
    if wanted in names:
        return wanted
    if wanted is None and len(names) == 1:
        return names[0]
    raise InputError(
        f"{path} holds {', '.join(names) or 'no files'}. Name one, as in {path}/FILE_IN_THE_ZIP."
    )


def _fault(path: Path, line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}{'' if cause.endswith('?') else '.'}")
