"""Prints what a generator says of everyday premises, for someone to read, with what can be counted.

python benchmarks/everyday_generation.py reslstm-prose

The premises are the project's own. They were written before `reslstm-prose` was trained, and
nothing was chosen on them.
"""

import csv
from pathlib import Path

import click
import numpy as np

import keras_nli
from keras_nli.evaluation.ebr.surface import surface_figures

HERE = Path(__file__).parent


@click.command()
@click.argument("name", metavar="MODEL")
def main(name: str) -> None:
    model = keras_nli.load(name)
    with (HERE / "everyday_premises.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    premises = [row["premise"] for row in rows]
    negated = (HERE / "negated_premises.txt").read_text(encoding="utf-8").splitlines()
    asked = [row for row in rows if row["question"]]
    first, five = model.generate(premises), model.generate(premises, 5)

    _show("The first hypothesis", premises, first)
    _show("Five hypotheses of a negated premise", negated, model.generate(negated, 5))
    _show(
        "Answers",
        [f"{row['premise']} {row['question']}" for row in asked],
        [model.generate([row["premise"]], question=row["question"])[0] for row in asked],
    )
    texts = [found[0].text if found else "" for found in first]
    click.echo(surface_figures(list(map(keras_nli.Pair, premises, texts))))
    counts = list(map(len, five))
    click.echo(f"With n=5: {np.mean(counts):.2f} on average. 0 to 5: {np.bincount(counts)}")


def _show(title: str, prompts: list[str], generated: list[list[keras_nli.Hypothesis]]) -> None:
    click.echo(f"# {title}")
    for number, (prompt, found) in enumerate(zip(prompts, generated, strict=True), 1):
        click.echo(f"{number}. {prompt}\n    {' | '.join(h.text for h in found) or '(nothing)'}")


if __name__ == "__main__":
    main()
