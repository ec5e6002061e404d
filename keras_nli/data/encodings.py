"""From bytes to lines, whatever the encoding and the line ends."""

import codecs
import io
import re
import warnings
from collections.abc import Iterable, Iterator

from more_itertools import peekable

from keras_nli.data.limits import MAX_ROW_CHARACTERS, row_too_long
from keras_nli.errors import InputError, InputWarning

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
DOS_END_OF_FILE = "\x1a"
# `surrogateescape` keeps the bytes that are not UTF-8 as U+DC80 to U+DCFF.
UNDECODED = re.compile("[\udc80-\udcff]")
# Western text has no long run of accented letters, and no UTF-8 on the same line.
NOT_WESTERN = re.compile("[\udcc0-\udcff]{4}|[^\x00-\x7f\udc80-\udcff]")


def decode(chunks: Iterable[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Blocks of text with `\\n` for every line end and no byte-order marks."""
    chunks = peekable(chunks)
    encoding = encoding or _wide_encoding(chunks.peek(b""))
    errors = "strict" if encoding else "surrogateescape"
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding or "utf-8")(errors), translate=True
    )
    line, warned = 1, False
    for chunk in chunks:
        try:
            block = decoder.decode(chunk, final=not chunks).replace("\ufeff", "")
        except UnicodeError:
            raise _unknown_encoding(f"{name} is not {encoding} text, or is cut short") from None
        if "\0" in block:
            line += block.count("\n", 0, block.index("\0"))
            raise InputError(f"{name}, line {line}: a zero byte. The file is damaged or not text.")
        if not block.isascii() and (undecoded := UNDECODED.search(block)):
            first = line + block.count("\n", 0, undecoded.start())
            lines = enumerate(block.split("\n"), line)
            block = "\n".join(_as_windows_1252(text, name, number) for number, text in lines)
            if not warned:
                message = f"{name}, line {first}: not UTF-8, so read as Windows-1252."
                warnings.warn(f"{message} If that is wrong, use --encoding.", InputWarning, 2)
                warned = True
        line += block.count("\n")
        yield block if chunks else block.removesuffix(DOS_END_OF_FILE)


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines without their ends. Only `\\n` ends one: U+2028 and the like are text."""
    unfinished, count = "", 0
    for block in blocks:
        lines = block.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > MAX_ROW_CHARACTERS:
            raise row_too_long(name, count + 1)
        unfinished = lines.pop()
        count += len(lines)
        yield from lines
    if unfinished:
        yield unfinished


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by a zero in every other byte of its ASCII.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) / 8, 10 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _as_windows_1252(text: str, name: str, line: int) -> str:
    if not UNDECODED.search(text):
        return text
    if not NOT_WESTERN.search(text):
        try:
            return text.encode("utf-8", "surrogateescape").decode("cp1252")
        except UnicodeDecodeError:
            pass
    raise _unknown_encoding(f"{name}, line {line}: neither UTF-8 nor Windows-1252")


def _unknown_encoding(problem: str) -> InputError:
    return InputError(f"{problem}. Save it as UTF-8, or name its encoding with --encoding.")
