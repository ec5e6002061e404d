"""What every format is read into, and the account of rows that could not be used."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from keras_nli.errors import InputWarning

EXAMPLE_LINES = 5


class Row(NamedTuple):
    """Cells by column name. `line` is where the row starts, or its number if there are no lines."""

    line: int
    columns: Mapping[str, Any]
    blanks_above: int = 0  # Rows of a table whose cells are all empty.


class BrokenRow(NamedTuple):
    """A row that cannot be read: a short `reason` to count it under, and a sentence on why."""

    line: int
    reason: str
    explanation: str


class RowError(Exception):
    """Makes a `BrokenRow` of the row being read, from code that does not know its line."""

    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason

    def at(self, line: int) -> BrokenRow:
        return BrokenRow(line, self.reason, str(self))


@dataclass
class Skipped:
    """Rows that were not used: how many for each reason, and the first few lines. False if none."""

    counts: Counter[str] = field(default_factory=Counter)
    lines: dict[str, list[int]] = field(default_factory=dict)

    def add(self, reason: str, line: int) -> None:
        self.counts[reason] += 1
        if self.counts[reason] <= EXAMPLE_LINES:
            self.lines.setdefault(reason, []).append(line)

    @property
    def total(self) -> int:
        return self.counts.total()

    def to_json(self) -> dict[str, dict[str, Any]]:
        return {
            _key(reason): {"count": count, "lines": self.lines[reason]}
            for reason, count in self.counts.items()
        }

    def warn(self, source: str, template: str = "skipped {}.") -> None:
        """Tells the user, if there is any such row."""
        if self:
            warnings.warn(f"{source}: {template.format(self)}", InputWarning, stacklevel=3)

    def __bool__(self) -> bool:
        return bool(self.counts)

    def __str__(self) -> str:
        """Such as `2 rows with no gold label (lines 4, 9); 1 row with broken JSON (line 7)`."""
        return "; ".join(map(self._describe, self.counts)) or "no rows"

    def _describe(self, reason: str) -> str:
        count, lines = self.counts[reason], ", ".join(map(str, self.lines[reason]))
        plural, more = "s" * (count > 1), ", ..." * (count > EXAMPLE_LINES)
        return f"{count:,} row{plural} with {reason} (line{plural} {lines}{more})"


def _key(reason: str) -> str:
    """A reason as a JSON key: "an empty sentence" is `empty_sentence`. These are public."""
    return re.sub(r"\W+", "_", re.sub(r"\b(?:an?|the) ", "", reason.lower()))


def cell_text(value: Any) -> str:
    """A cell as a person sees it. pandas writes an empty cell as NaN, and 1 as 1.0."""
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | dict | bytes):
        raise RowError("a cell that is not text", f"expected text, but found {value!r:.60}.")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
