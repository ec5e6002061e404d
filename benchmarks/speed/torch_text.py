"""How the PyTorch peers turn text into batches, and run an LSTM over them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from more_itertools import chunked
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from benchmarks.speed.workload import words

RESERVED = PAD, UNKNOWN, START, END = range(4)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")

State = tuple[Tensor, Tensor]


class Batch(NamedTuple):
    ids: Tensor  # (tokens, batch)
    lengths: Tensor  # (batch,) on the CPU


class Vocabulary:
    def __init__(self, known: Iterable[str]) -> None:
        self.words = [""] * len(RESERVED) + list(known)
        self.numbers = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, texts: Iterable[str]) -> list[list[int]]:
        return [[self.numbers.get(word, UNKNOWN) for word in words(text)] for text in texts]

    def text(self, ids: Iterable[int]) -> str:
        return " ".join(self.words[number] for number in ids if number not in RESERVED)


def collate(sentences: Sequence[list[int]]) -> Batch:
    lengths = [len(ids) for ids in sentences]
    padded = [ids + [PAD] * (max(lengths) - len(ids)) for ids in sentences]
    return Batch(torch.tensor(padded).T.to(DEVICE), torch.tensor(lengths))


def sorted_batches(sentences: Sequence[list[int]], size: int) -> list[list[int]]:
    """Row numbers, in batches of like length."""
    return list(chunked(sorted(range(len(sentences)), key=lambda row: len(sentences[row])), size))


def read(
    lstm: nn.LSTM, x: Tensor, lengths: Tensor, state: State | None, packed: bool
) -> tuple[Tensor, State]:
    """Unless `packed`, padding reaches the states, as it does in the HBMP authors' code."""
    if not packed:
        return lstm(x, state)
    outputs, state = lstm(pack_padded_sequence(x, lengths, enforce_sorted=False), state)
    return pad_packed_sequence(outputs)[0], state
