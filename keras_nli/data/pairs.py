"""The unit of data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Pair:
    """A premise, a hypothesis and, where known, their relation.

    `columns` is the whole row under the file's own headers, and takes no part in equality.
    """

    premise: str
    hypothesis: str
    label: str | None = None
    columns: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
