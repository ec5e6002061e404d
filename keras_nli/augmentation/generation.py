"""Pairs whose hypothesis a generator wrote."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from more_itertools import chunked

from keras_nli.data.holdout import fingerprint
from keras_nli.data.pairs import Pair
from keras_nli.text.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from keras_nli.models import EntailmentGenerator

MOST_TOKENS = 30  # Of a premise.
MOST_UNKNOWN = 1  # A premise with more unknown words is not of a kind that the generator knows.
LEAST_WORDS = 6  # Shorter hypotheses, such as "A man is outside.", fit too many premises.
TEMPERATURE = 0.7


def generated(pairs: Sequence[Pair], generator: "EntailmentGenerator", seed: int) -> Iterator[Pair]:
    """Each premise, once, with the likelier of two sampled hypotheses that says enough."""
    premises = sorted({pair.premise for pair in pairs}, key=lambda p: fingerprint(f"{seed}:{p!a}"))
    for chunk in chunked(premises, 512):
        familiar = [
            premise
            for premise, ids in zip(chunk, generator.tokenizer.ids(chunk).to_list(), strict=True)
            if len(ids) <= MOST_TOKENS and ids.count(UNKNOWN) <= MOST_UNKNOWN
        ]
        sampled = generator.generate(
            familiar, 2, decoding="sample", beam_width=3, temperature=TEMPERATURE, seed=seed
        )
        for premise, found in zip(familiar, sampled, strict=True):
            texts = [each.text for each in found if len(each.text.split()) >= LEAST_WORDS]
            yield from (Pair(premise, text) for text in texts[:1])
