"""The sentences that every contender gets, and the sizes of the models."""

import os
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

from more_itertools import chunked

from keras_nli.data.labels import NLI_LABELS
from keras_nli.data.pairs import Pair
from keras_nli.data.reader import read_pairs
from keras_nli.data.writers import write_pairs
from keras_nli.errors import InputError

UNITS, EMBEDDING_DIM, GENERATOR_UNITS = 600, 300, 300
GENERATOR_WORDS = 10_000
BATCH_SIZE = 64
SENTENCES = 10_000
SCALES = (2_000, 20_000)  # Pairs
THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_WORD = re.compile(r"\w+(?=n't)|n't|'s\b|\w+|\S")

Item = TypeVar("Item")


class Job(NamedTuple):
    """What a contender does in each round."""

    run: Callable[[], str | None]  # May return a remark for the table.
    items: float  # The pairs or sentences that one run counts for.
    seconds: Callable[[], float] | None = None  # Of the last run, if not all of it counts.


@dataclass(frozen=True)
class Workload:
    """Samples of a corpus, kept in `folder` so that a contender holds only what it uses."""

    folder: Path
    vocabulary: list[str]  # The most frequent first
    pair_tokens: float  # The corpus's mean
    sentence_tokens: float  # The mean of the sentences to encode

    def path(self, sample: str) -> Path:
        return self.folder / f"{sample}.jsonl"

    def pairs(self, sample: str, count: int | None = None) -> list[Pair]:
        return list(islice(read_pairs(self.path(sample)), count))

    def sentences(self, count: int) -> list[str]:
        """Distinct premises and hypotheses, in random order."""
        return [pair.premise for pair in self.pairs("sentences", count)]

    def premises(self, count: int) -> list[str]:
        return list(dict.fromkeys(pair.premise for pair in self.pairs("entailed")))[:count]

    def one_against_many(self, count: int) -> tuple[str, list[str]]:
        """A premise, and distinct hypotheses."""
        pairs = self.pairs("entailed")
        return pairs[0].premise, list(dict.fromkeys(pair.hypothesis for pair in pairs))[:count]

    def batches(self, order: str, count: int) -> list[list[Pair]]:
        """A few batches that stand for a `shuffled` or a `sorted` epoch."""
        return evenly(list(chunked(self.pairs(order), BATCH_SIZE)), count)

    def worth_in_pairs(self, batches: list[list[Pair]]) -> float:
        """A sample counts by its tokens, so that one of short sentences earns no more."""
        return sum(sum(lengths(pair)) for batch in batches for pair in batch) / self.pair_tokens

    def worth_in_sentences(self, sentences: list[str]) -> float:
        return sum(len(words(text)) for text in sentences) / self.sentence_tokens


def words(text: str) -> list[str]:
    """A quick tokenizer, as a PyTorch user would write one. It splits SNLI much as ours does."""
    return _WORD.findall(text.lower())


def lengths(pair: Pair) -> tuple[int, int]:
    return len(words(pair.premise)), len(words(pair.hypothesis))


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    """The middle item of each of `count` equal parts."""
    return [items[(2 * part + 1) * len(items) // (2 * count)] for part in range(count)]


def make_workload(source: str, folder: Path) -> Workload:
    pairs = [Pair(p.premise, p.hypothesis, p.label) for p in read_pairs(source)]
    pairs = [pair for pair in pairs if pair.label in NLI_LABELS]
    sentences = list(dict.fromkeys(text for p in pairs for text in (p.premise, p.hypothesis)))
    if len(sentences) < SENTENCES:
        raise InputError(f"{source} has fewer than {SENTENCES:,} distinct labelled sentences.")
    counts = Counter(word for text in sentences for word in words(text))
    draw = random.Random(0)
    draw.shuffle(pairs)
    sentences = draw.sample(sentences, SENTENCES)
    sizes = {pair: lengths(pair) for pair in pairs}

    def typical_batches(epoch: list[Pair]) -> list[Pair]:
        batches = list(chunked(epoch, BATCH_SIZE))[: len(epoch) // BATCH_SIZE]
        batches.sort(key=lambda batch: sum(map(max, zip(*map(sizes.get, batch), strict=True))))
        return [pair for batch in evenly(batches, 48) for pair in batch]

    samples = {
        "shuffled": typical_batches(pairs),
        "sorted": typical_batches(sorted(pairs, key=sizes.get)),
        "sentences": [Pair(text, text) for text in sentences],
        "entailed": [pair for pair in pairs if pair.label == "entailment"][:6_400],
    } | {f"scale-{size}": list(islice(cycle(pairs), size)) for size in SCALES}
    workload = Workload(
        folder,
        vocabulary=[word for word, _ in counts.most_common()],
        pair_tokens=fmean(sum(sizes[pair]) for pair in pairs),
        sentence_tokens=fmean(len(words(text)) for text in sentences),
    )
    for name, sample in samples.items():
        write_pairs(workload.path(name), sample)
    return workload
