"""What there is to judge: a generator's outputs, and a corpus's own hypotheses."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from keras_nli.data.corpus import open_corpus
from keras_nli.data.options import ReadOptions
from keras_nli.data.pairing import PairMaker, interpret
from keras_nli.data.pairs import Pair
from keras_nli.data.reader import read_pairs, read_rows
from keras_nli.data.rows import RowError, Skipped, cell_text
from keras_nli.data.sources import locate
from keras_nli.errors import InputError

logger = logging.getLogger(__name__)


def read_outputs(source: str, options: ReadOptions, every_hypothesis: bool = False) -> list[Pair]:
    """The pairs of a pair file or of `generate --json`. A premise with none gets an empty one."""
    make_pair = PairMaker(options, labelled=False)

    def pairs_of(columns: Mapping[str, Any]) -> list[Pair]:
        is_generated = (
            isinstance(columns.get("hypotheses"), list) and options.hypothesis_column is None
        )
        return _generated_pairs(columns) if is_generated else [make_pair(columns)]

    name, skipped = locate(source).name, Skipped()
    rows = interpret(read_rows(source, options), pairs_of, name, options, skipped)
    groups = [group for _, group in rows if group]
    skipped.warn(name)
    if not groups:
        raise InputError(f"{name} holds no pairs: it is empty, or has only a header.")
    if every_hypothesis:
        return [pair for group in groups for pair in group]
    if others := sum(len(group) - 1 for group in groups):
        message = "%s: taking each premise's first hypothesis. --all adds the other %s."
        logger.info(message, name, f"{others:,}")
    return [group[0] for group in groups]


def read_references(data: str, options: ReadOptions, outputs: Sequence[Pair]) -> list[Pair]:
    """The pairs of a file, or of the split of a corpus that has most of the outputs' premises."""
    splits = open_corpus(data, options)
    premises = {pair.premise for pair in outputs}
    # A tie goes to the last split, since training splits come first.
    best = max(
        reversed(splits.values()),
        key=lambda split: len(premises.intersection(pair.premise for pair in split)),
    )
    logger.info("References: %s", best.source)
    labelled = list(best)
    if not labelled and Path(data).is_file():  # A split leaves out pairs that have no label.
        return list(read_pairs(data, **options.model_dump()))
    best.skipped.warn(best.source)
    return labelled


def _generated_pairs(columns: Mapping[str, Any]) -> list[Pair]:
    hypotheses = columns["hypotheses"]
    if not (
        "premise" in columns
        and all(isinstance(item, dict) and isinstance(item.get("text"), str) for item in hypotheses)
    ):
        raise RowError(
            "malformed hypotheses",
            'expected {"premise": ..., "hypotheses": [{"text": ...}]}, as `generate --json` '
            "prints, or a column named with --hypothesis-column.",
        )
    premise = cell_text(columns["premise"])
    return [Pair(premise, item["text"]) for item in hypotheses] or [Pair(premise, "")]
