"""The unit of data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Pair:
    """A premise, a hypothesis and, where known, their relation.

    Attributes:
        columns: The whole row under the file's own headers. It takes no part in equality.
        soft_label: A probability for each label, which a classifier learns in place of `label`.
        model_labelled: Whether `label` is a model's, and no person's.
    """

    premise: str
    hypothesis: str
    label: str | None = None
    columns: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    soft_label: Mapping[str, float] | None = field(default=None, hash=False, repr=False)
    model_labelled: bool = field(default=False, repr=False)
