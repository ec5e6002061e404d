"""What EBR asks of a judge."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from keras_nli.data.pairs import Pair


@runtime_checkable
class Judge(Protocol):
    """An entailment recogniser. Its score is reported under its `name`."""

    @property
    def name(self) -> str: ...

    def accepts(self, pairs: Sequence[Pair], /) -> Iterable[bool]:
        """For each pair in order, whether the premise entails the hypothesis, which has words."""
        ...
