"""The paper's manual column: a person's marks beside the judges' verdicts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from keras_nli.data.pairs import Pair
from keras_nli.evaluation.ebr.accuracy import accuracies
from keras_nli.evaluation.ebr.metric import report
from keras_nli.evaluation.ebr.panel import MANUAL, Panel
from keras_nli.evaluation.ebr.sheet import Output


def score_marks(
    panel: Panel, marks: Sequence[tuple[Output, bool]], references: Sequence[Pair] | None = None
) -> dict[str, Any]:
    """An EBR result with a manual score for each model, and each judge's agreement with it."""
    pairs = [Pair(output.premise, output.hypothesis) for output, _ in marks]
    manual = np.array([mark for _, mark in marks])
    verdicts = panel.verdicts(pairs)
    columns = verdicts | {MANUAL: manual}

    def result_of(model: str) -> dict[str, Any]:
        rows = [row for row, (output, _) in enumerate(marks) if output.model == model]
        own = {name: column[rows] for name, column in columns.items()}
        return report(panel, [pairs[row] for row in rows], own, references)

    return {
        "pairs": len(pairs),
        "agreement": accuracies(verdicts, manual),
        "models": {model: result_of(model) for model in sorted({row.model for row, _ in marks})},
    }
