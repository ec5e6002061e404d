"""`keras-nli predict`"""

from collections.abc import Iterable, Iterator
from typing import Any

import click
from more_itertools import chunked

from keras_nli.data.options import ReadOptions
from keras_nli.data.pairs import Pair
from keras_nli.data.reader import read_items
from keras_nli.data.writers import write_table
from keras_nli.pipelines.cli.models import model_option, opened
from keras_nli.pipelines.cli.output import json_option, percent, print_json, progress
from keras_nli.pipelines.cli.reading import reading_options

Prediction = tuple[Pair, str | None, dict[str, float] | None]  # None for a broken row.


@click.command()
@click.argument("sentences", metavar="[PREMISE HYPOTHESIS]", nargs=-1)
@click.option("--input", "source", metavar="FILE", help="A file of pairs, or - for standard input.")
@click.option(
    "--output",
    metavar="FILE",
    help="Write the input's columns and the predictions to a .csv, .tsv or .jsonl file.",
)
@model_option
@reading_options
@json_option
def command(
    sentences: tuple[str, ...],
    source: str | None,
    output: str | None,
    model: str,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Classify one pair, or every row of a file. Line i of the output answers row i."""
    if len(sentences) != (2 if source is None else 0):
        raise click.UsageError("Give a premise and a hypothesis, each in quotes, or --input FILE.")
    pairs: Iterable[Pair]
    if source is None:
        columns = dict(zip(("premise", "hypothesis"), sentences, strict=True))
        pairs = [Pair(sentences[0], sentences[1], columns=columns)]
    else:
        pairs = progress(read_items(source, reading), "pairs")
    with opened(model, "classify") as classifier:
        predictions = _predictions(classifier, pairs)
        if output:
            write_table(output, (_row(*prediction) for prediction in predictions))
            return
        for _, label, probabilities in predictions:
            if as_json:
                print_json({"label": label, "probabilities": probabilities})
            elif probabilities is None:
                click.echo("-")
            else:
                shares = ", ".join(f"{name} {percent(p)}" for name, p in probabilities.items())
                click.echo(f"{label}\t({shares})")


def _predictions(classifier: Any, pairs: Iterable[Pair]) -> Iterator[Prediction]:
    for chunk in chunked(pairs, 2048):
        rows = classifier.classify([p.premise for p in chunk], [p.hypothesis for p in chunk])
        for pair, row in zip(chunk, rows.tolist(), strict=True):
            probabilities = dict(zip(classifier.labels, row, strict=True))
            label = max(probabilities, key=probabilities.__getitem__)
            yield (pair, label, probabilities) if pair.columns else (pair, None, None)


def _row(pair: Pair, label: str | None, probabilities: dict[str, float] | None) -> dict[str, Any]:
    row = dict(pair.columns)
    added = {f"probability_{name}": p for name, p in (probabilities or {}).items()}
    for name, value in {"prediction": label, **added}.items():
        while name in row:  # The user's own column, or one from another model's predictions.
            name = f"new_{name}"
        row[name] = value
    return row
