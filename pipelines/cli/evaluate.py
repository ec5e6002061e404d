"""`keras-nli evaluate`"""

import logging
import warnings
from typing import Any

import click

from keras_nli.data.corpus import Split, open_corpus
from keras_nli.data.options import ReadOptions
from keras_nli.errors import InputError, InputWarning, suggestion
from keras_nli.evaluation.classification import evaluate
from keras_nli.evaluation.intervals import DESCRIPTIONS, IntervalMethod
from keras_nli.pipelines.cli.models import model_option, opened
from keras_nli.pipelines.cli.output import json_option, percent, print_json, print_table, progress
from keras_nli.pipelines.cli.reading import reading_options

logger = logging.getLogger(__name__)


@click.command()
@click.argument("data")
@model_option
@click.option("--split", metavar="NAME", help="Of a corpus.  [default: test if labelled, or dev]")
@click.option(
    "--interval",
    type=click.Choice(list(DESCRIPTIONS)),
    default="bootstrap",
    help="Resample as many pairs as there are (the default), or 1,000 as the HBMP paper does.",
)
@click.option(
    "--fold/--no-fold",
    default=True,
    help="Whether to merge labels where the model or the data has only two.",
)
@reading_options
@json_option
def command(
    data: str,
    model: str,
    split: str | None,
    interval: IntervalMethod,
    fold: bool,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Score a classifier on labelled pairs."""
    pairs = _choose(open_corpus(data, reading), split, data)
    with opened(model, "classify") as classifier:
        scores = evaluate(classifier, progress(pairs, "pairs"), interval=interval, fold=fold)
    if pairs.skipped:
        warnings.warn(f"{pairs.source}: skipped {pairs.skipped}.", InputWarning, stacklevel=1)
    scores |= {"split": pairs.name, "synthetic": pairs.synthetic}
    if as_json:
        print_json(scores)
    else:
        print_scores(pairs.name, scores)


def print_scores(split: str, scores: dict[str, Any]) -> None:
    low, high = map(percent, scores["interval"])
    pairs = f"{scores['pairs']:,} {'synthetic ' * scores['synthetic']}pairs"
    click.echo(f"{split}: accuracy {percent(scores['accuracy'])} on {pairs}")
    click.echo(f"95% interval {low} to {high} ({DESCRIPTIONS[scores['interval_method']]})\n")
    labels, measures = scores["labels"], ("precision", "recall", "f1")
    print_table(
        ["label", "precision", "recall", "F1", "pairs"],
        (
            [label, *(percent(score[measure]) for measure in measures), f"{score['support']:,}"]
            for label, score in labels.items()
        ),
    )
    click.echo()
    rows = zip(labels, scores["confusion"], strict=True)
    print_table(["gold \\ predicted", *labels], ([label, *counts] for label, counts in rows))


def _choose(splits: dict[str, Split], name: str | None, data: str) -> Split:
    if name is not None:
        if name not in splits:
            raise InputError(f"{data} has no split '{name}'. {suggestion(name, splits)}")
        return splits[name]
    preferred = [s for role in ("test", "dev") for n, s in splits.items() if n.startswith(role)]
    candidates = preferred or list(splits.values())
    for split in candidates:
        if next(iter(split), None):
            if len(splits) > 1:
                logger.info("Scoring %s, of %s. --split chooses.", split.name, ", ".join(splits))
            return split
    skipped = candidates[0].skipped
    reason = f" Skipped {skipped}." if skipped else ""
    raise InputError(f"{data} has no labelled pairs to score, so there is no accuracy.{reason}")
