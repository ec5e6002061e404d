"""What a tokenizer is made of, whichever runtime applies it. Needs no TensorFlow."""

from collections.abc import Iterable
from typing import Any, Self

from keras_nli.errors import InputError

# No text can produce these: brackets are split off, and letters are lower-cased.
RESERVED = ("[PAD]", "[UNK]", "[START]", "[END]")
PAD, UNKNOWN, START, END = range(len(RESERVED))

# The standard deviation of embeddings that we scale ourselves: about that of GloVe 840B.
VECTOR_SCALE = 0.4

MAX_TOKENS = 512
CONTINUATION = "##"  # Starts a wordpiece that does not start its word.
MAX_WORD_BYTES = 100  # A longer word is not split into wordpieces.


class TokenizerSettings:
    """A checked vocabulary and how it is used, with the config in which both are stored."""

    def __init__(
        self, vocabulary: Iterable[str], *, wordpiece: bool = False, max_tokens: int = MAX_TOKENS
    ) -> None:
        self.vocabulary = (*RESERVED, *(token for token in vocabulary if token not in RESERVED))
        self.wordpiece = wordpiece
        self.max_tokens = max_tokens
        _check(self.vocabulary, max_tokens)

    @property
    def vocabulary_size(self) -> int:
        return len(self.vocabulary)

    def get_config(self) -> dict[str, Any]:
        return {
            # One string: Keras would otherwise visit every token on saving and on loading.
            "vocabulary": " ".join(self.vocabulary[len(RESERVED) :]),
            "wordpiece": self.wordpiece,
            "max_tokens": self.max_tokens,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        tokens = config["vocabulary"].split(" ") if config["vocabulary"] else []
        return cls(tokens, wordpiece=config["wordpiece"], max_tokens=config["max_tokens"])


def _check(vocabulary: tuple[str, ...], max_tokens: int) -> None:
    if max_tokens < 1:
        raise InputError(f"max_tokens must be at least 1, not {max_tokens}.")
    seen = set()
    for token in vocabulary:
        if not token or " " in token:
            raise InputError(f"The vocabulary's token {token!r} is empty or holds a space.")
        if token in seen:
            raise InputError(f"The vocabulary holds {token!r} twice.")
        seen.add(token)
