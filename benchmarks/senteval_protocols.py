"""SentEval's protocols side by side: scores, and the CPU time that each takes.

python benchmarks/senteval_protocols.py SentEval/data --vectors glove.6B.50d.txt
python benchmarks/senteval_protocols.py SentEval/data --model runs/small --protocol quick
"""

import sys
from collections import Counter
from pathlib import Path
from time import process_time

import click
import numpy as np

from keras_nli.evaluation.senteval.loading import load_tasks
from keras_nli.evaluation.senteval.protocols import PROTOCOLS
from keras_nli.evaluation.senteval.schemes import score_task
from keras_nli.evaluation.senteval.vectors import Encode, VectorStore
from keras_nli.pipelines.cli.output import print_table
from keras_nli.text.vector_files import read_entries

TARGET_SECONDS = 15 * 60


def word_average(path: Path) -> Encode:
    table = {entry.word: entry.vector() for entry in read_entries(path)}
    zeros = np.zeros_like(next(iter(table.values())))

    def average(sentence: str) -> np.ndarray:
        return np.mean([table[w] for w in sentence.lower().split() if w in table] or [zeros], 0)

    return lambda sentences: np.stack([average(sentence) for sentence in sentences])


def encoder(model: str | None, vectors: Path | None) -> Encode:
    if vectors and not model:
        return word_average(vectors)
    if model and not vectors:
        from keras_nli.loading import load

        return load(model).encode
    raise click.UsageError("Give either --model or --vectors.")


@click.command()
@click.argument("folder")
@click.option("--model", help="A run folder or a .keras file.")
@click.option("--vectors", type=Path, help="Word vectors, to be averaged.")
@click.option("--tasks", default="paper", show_default=True)
@click.option("--protocol", "only", type=click.Choice(list(PROTOCOLS)), help="Run this one alone.")
def main(
    folder: str, model: str | None, vectors: Path | None, tasks: str, only: str | None
) -> None:
    """Score the tasks in FOLDER, and exit with 1 if the quick protocol misses its 15 minutes."""
    protocols = [only] if only else list(PROTOCOLS)
    chosen = load_tasks(folder, tasks)
    store = VectorStore(encoder(model, vectors), (data.sentences for data in chosen))
    rows, seconds = [], Counter[str]()
    for data in chosen:
        encoded = store.take(data.sentences)
        row = [data.task.name]
        for name in protocols:
            start = process_time()
            scores = score_task(data, encoded, PROTOCOLS[name])
            spent = process_time() - start
            seconds[name] += round(spent)
            row += [f"{scores.get('accuracy', scores.get('pearson')):.4f}", f"{spent:.0f}"]
        rows.append(row)
    print_table(["task", *(header for name in protocols for header in (name, "seconds"))], rows)
    shared = process_time() - seconds.total()
    click.echo(f"Loading and encoding: {shared:.0f} CPU-seconds. Fitting: {dict(seconds)}.")
    sys.exit(int("quick" in seconds and shared + seconds["quick"] > TARGET_SECONDS))


if __name__ == "__main__":
    main()
