"""Warns when a tokenizer loses much of the text that it is given. Needs no TensorFlow."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from more_itertools import chunked

from keras_nli.errors import InputWarning
from keras_nli.text.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from keras_nli.text.tokenizer import Tokenizer


@dataclass
class _Tally:
    cut: int = 0
    max_tokens: int = 0
    tokens: int = 0
    unknown: int = 0

    def add(self, uncut: np.ndarray, unknown: int, max_tokens: int) -> np.ndarray:
        """Counts sentences of these lengths in, and returns their lengths after cutting."""
        self.max_tokens = max_tokens
        self.cut += int((uncut > max_tokens).sum())
        self.tokens += int(uncut.sum())
        self.unknown += unknown
        return np.minimum(uncut, max_tokens).astype(np.int32)


_current: ContextVar[_Tally | None] = ContextVar("coverage", default=None)


@contextmanager
def coverage_warnings() -> Iterator[_Tally]:
    """Warns on leaving. Nested uses share the outermost tally, so a stream warns once in all."""
    if tally := _current.get():
        yield tally
        return
    tally = _Tally()
    token = _current.set(tally)
    try:
        yield tally
    finally:
        _current.reset(token)
    if tally.cut:
        sentences = "1 sentence was" if tally.cut == 1 else f"{tally.cut:,} sentences were"
        _warn(f"{sentences} cut to the model's limit of {tally.max_tokens} tokens.")
    if tally.unknown > tally.tokens / 2:
        _warn(
            f"{tally.unknown:,} of {tally.tokens:,} tokens are unknown to the model. "
            "Was it trained on text of this kind and language?"
        )


def checked_lengths(tokenizer: "Tokenizer", texts: Iterable[str]) -> np.ndarray:
    """(texts,) lengths in tokens after cutting, with a warning for what is cut or unknown."""
    lengths = [np.zeros(0, np.int32)]
    with coverage_warnings() as tally:
        for chunk in chunked(texts, 4096):
            ids = tokenizer.ids(chunk)
            uncut = np.diff(ids.row_splits.numpy())
            unknown = int((ids.values.numpy() == UNKNOWN).sum())
            lengths.append(tally.add(uncut, unknown, tokenizer.max_tokens))
    return np.concatenate(lengths)


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
