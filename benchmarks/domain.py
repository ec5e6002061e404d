"""Fine-tunes and distils on three corpora of other domains, with `keras-nli train`.

python -m benchmarks.domain corpora/domain runs/domain

The same command resumes. docs/training.md has the figures.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

import keras_nli
from benchmarks.tables import print_table, shuffled
from keras_nli.presets import DEFAULT_CHECKER, DEFAULT_CLASSIFIER

XSMALL = "cross-encoder/nli-deberta-v3-xsmall"  # Where two cores are too few for deberta-base.
FEW = 500  # Labelled pairs.
TIMED = 64  # Dev pairs, for a cross-encoder's speed.


class CrossEncoderRun(NamedTuple):
    base: str
    layers: int
    epochs: int
    learning_rate: float

    def options(self, precision: str) -> list[str]:
        return [
            f"--from={self.base}",
            f"--set=model.trainable_layers={self.layers}",
            f"--set=training.epochs={self.epochs}",
            f"--set=training.learning_rate={self.learning_rate}",
            f"--set=training.precision={precision}",
        ]


CORPORA = {
    "scifact": CrossEncoderRun(DEFAULT_CHECKER, 6, 2, 4e-5),
    "contractnli": CrossEncoderRun(XSMALL, 12, 2, 1e-4),
    "nli4ct": CrossEncoderRun(XSMALL, 4, 2, 1e-4),
}


def write_rows(file: Path, rows: list[dict[str, Any]], *columns: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps({c: row[c] for c in columns}) + "\n" for row in rows))


def write_splits(corpus: Path, folder: Path) -> None:
    """`all` and `few` differ in their training pairs. `rest.jsonl` has the others, unlabelled."""
    for file in corpus.glob("*.jsonl.gz"):
        split = file.name.removesuffix(".gz")
        # Most of NLI4CT's test set is edits of its 500 statements.
        rows = [row for row in shuffled(file) if not row.get("intervention")]
        kept = FEW if split == "train.jsonl" else len(rows)
        write_rows(folder / "all" / split, rows, "premise", "hypothesis", "label")
        write_rows(folder / "few" / split, rows[:kept], "premise", "hypothesis", "label")
        if rows[kept:]:
            write_rows(folder / "rest.jsonl", rows[kept:], "premise", "hypothesis")


def train(run: Path, data: Path, *options: str) -> float:
    """Returns the CPU minutes that the command has taken, over all its starts."""
    command = [Path(sys.executable).with_name("keras-nli"), "train", f"--data={data}", *options]
    process = subprocess.Popen([*command, f"--out={run}"], stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    with (log := run.with_suffix(".seconds")).open("a") as seconds:
        print(usage.ru_utime + usage.ru_stime, file=seconds)
    if os.waitstatus_to_exitcode(status) not in (0, 3):  # A model that is refused has scores too.
        raise click.ClickException(f"{run} failed.")
    return sum(map(float, log.read_text().split())) / 60


def pairs_a_second(run: Path, dev: Path) -> float:
    model, pairs = keras_nli.load(run), list(keras_nli.read_pairs(dev))
    if isinstance(model, keras_nli.CrossEncoder):
        pairs = random.Random(0).sample(pairs, TIMED)
    sides = [pair.premise for pair in pairs], [pair.hypothesis for pair in pairs]
    model.classify(*sides)  # Tracing is not timed.
    start = time.process_time()
    model.classify(*sides)
    return len(pairs) / (time.process_time() - start)


def rows_of(name: str, folder: Path, precision: str) -> Iterator[list[str]]:
    large, small = CORPORA[name], f"--from={DEFAULT_CLASSIFIER}"
    taught = [f"--teacher={folder / 'large'}", f"--unlabelled={folder / 'rest.jsonl'}"]
    runs = {
        "small": (DEFAULT_CLASSIFIER, "all", [small]),
        "large": (large.base, "all", large.options(precision)),
        "alone": (f"{DEFAULT_CLASSIFIER}, on {FEW} pairs", "few", [small]),
        "student": ("The same, with the cross-encoder as teacher", "few", [small, *taught]),
    }
    for run, (title, data, options) in runs.items():
        minutes = train(folder / run, folder / data, *options)
        metrics = json.loads((folder / run / "metrics.json").read_bytes())
        scores = metrics.get("test", metrics["dev"])
        shares = [scores["base_score"], metrics["dev"]["accuracy"], scores["accuracy"]]
        speed = pairs_a_second(folder / run, folder / "all/dev.jsonl")
        yield [name, title, *(f"{s:.1%}" for s in shares), f"{speed:,.1f}", f"{minutes:.1f}"]


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=Path)
@click.option("--only", type=click.Choice(list(CORPORA)), multiple=True, help="May be repeated.")
@click.option("--precision", default="float32", help="Of the cross-encoder's training.")
def main(corpora: Path, out: Path, only: tuple[str, ...], precision: str) -> None:
    """Print the table. CORPORA holds scifact, contractnli and nli4ct."""
    rows = []
    for name in only or CORPORA:
        write_splits(corpora / name, out / name)
        rows += rows_of(name, out / name, precision)
    scores = ["As it comes", "Fine-tuned, on dev", "Fine-tuned"]
    headers = ["Corpus", "Model", *scores, "Pairs a CPU second", "CPU minutes"]
    print_table("Accuracy on the test split, or on dev where there is none", headers, rows)


if __name__ == "__main__":
    main()
