"""Whether a sentence reads as English. The judges do not ask: they pass "are wash their hands".

Each gap between two words gets a probability that it is sound, from a logistic regression on the
words and word classes around it. A sentence is as fluent as its worst gap.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Self

import numpy as np

WEIGHTS = files("keras_nli.evaluation.ebr") / "fluency.npz"
BUCKETS = 2**19
REACH = 3  # Words on each side of a gap.
# A word is seen as itself, as itself only if it is very common, and as its commonest tags.
WORD, COMMON, TAGS = range(3)
EDGE, NAME, NUMBER = "<edge>", "<name>", "<number>"
_ENDINGS = ("ing", "ed", "ly", "s", "")  # What is known of any other word.
STAND_INS = (EDGE, NAME, NUMBER, *(f"<{ending}>" for ending in _ENDINGS))
# The views and the offsets of the words that each feature joins. The gap is just before offset 0.
_FEATURES = [
    *([(view, -1), (other, 0)] for view in range(3) for other in range(3)),
    *(
        [(view, at) for at in range(start, start + 3)]
        for view in (COMMON, TAGS)
        for start in (-2, -1)
    ),
    *([(TAGS, at) for at in range(start, start + 4)] for start in (-3, -2, -1)),
    [(COMMON, -2), (TAGS, -1), (TAGS, 0)],
    [(TAGS, -2), (COMMON, -1), (TAGS, 0)],
    [(TAGS, -1), (TAGS, 0), (COMMON, 1)],
    [(COMMON, -1), (TAGS, 0), (TAGS, 1)],
    [(COMMON, -2), (COMMON, 0)],
    [(WORD, -1)],
    [(WORD, 0)],
]
_TOKEN = re.compile(r"\d+(?:[.,:]\d+)*|\w+?(?=n't\b)|n't|'(?:s|re|ve|ll|d|m)\b|\w+|[^\s\"]")


@dataclass(frozen=True, eq=False)
class Fluency:
    rows: Mapping[str, int]  # Of `views`, by word.
    views: np.ndarray  # (words, 3)
    weights: np.ndarray  # (BUCKETS,)
    threshold: float  # Which nine in ten of the held-out sentences that people wrote reach.

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with WEIGHTS.open("rb") as file, np.load(file) as stored:
            words = stored["words"].tobytes().decode().split()
            rows = {word: row for row, word in enumerate(words)}
            weights = stored["weights"] * stored["step"]
            return cls(rows, stored["views"], weights, float(stored["threshold"]))

    def accepts(self, sentences: Sequence[str]) -> np.ndarray:
        return self.scores(sentences) >= self.threshold

    def scores(self, sentences: Sequence[str]) -> np.ndarray:
        """(sentences,) from 0 to 1. One without words scores zero."""
        split = [tokens(sentence) for sentence in sentences]
        features, starts = self.features(split)
        worst = np.minimum.reduceat(self.weights[features].sum(axis=1), starts)
        return np.where(list(map(bool, split)), 1 / (1 + np.exp(-worst)), 0.0)

    def features(self, sentences: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """The buckets (gaps, features), and each sentence's first gap. Its ends are gaps too."""
        rows, gaps, margin = [], list[int](), [self.rows[EDGE]] * REACH
        for words in sentences:
            rows += margin
            gaps += range(len(rows), len(rows) + len(words) + 1)
            rows += (self._row(word, at) for at, word in enumerate(words))
        seen, places = self.views[rows + margin].astype(np.uint64), np.array(gaps, int)
        buckets = np.empty((len(gaps), len(_FEATURES)), np.int32)
        for number, parts in enumerate(_FEATURES):
            key = np.full(len(gaps), number + 1, np.uint64)
            for view, offset in parts:
                key = (key * np.uint64(1_000_003) + seen[places + offset, view]) * _SCATTER
            buckets[:, number] = (key >> np.uint64(40)) % BUCKETS
        return buckets, np.cumsum([0, *(len(words) + 1 for words in sentences)])[:-1]

    def _row(self, word: str, position: int) -> int:
        known = self.rows.get(word.lower())
        if word[0].isupper() and (known is None or (position and word != "I")):
            return self.rows[NAME]
        if word[0].isdigit():
            return self.rows[NUMBER]
        if known is None:
            return self.rows[f"<{next(filter(word.endswith, _ENDINGS))}>"]
        return known


_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


def tokens(sentence: str) -> list[str]:
    """Without quotation marks and the closing stop. Text in capitals is read as lower case."""
    text = re.sub("[\u201c\u201d]", "", sentence.replace("\u2019", "'"))
    return _TOKEN.findall((text.lower() if text.isupper() else text).rstrip('.!?" \t\r\n'))
