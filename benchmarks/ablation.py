"""What each technique of `hbmp-small` adds on dev, with a narrow model and a share of the data.

python benchmarks/ablation.py corpora runs/hbmp-small runs/ablation
"""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import click
import numpy as np

import keras_nli
from keras_nli import Pair, pipelines
from keras_nli import components as c
from keras_nli.components.labeler import STORED_FIELDS
from keras_nli.data.writers import write_table
from keras_nli.files import files_in, write_json

SMALL = {
    "model.units": 48,
    "model.hidden_units": 128,
    "training.epochs": 1,
    "training.batch_size": 128,
}
PLAIN = {
    "embeddings.source": "google-bert/bert-base-uncased",
    "training.anneal": False,
    "training.contrastive_weight": 0,
    "training.calibrate": False,
}
# Each row keeps the changes above it. A list names model-labelled splits to add.
ROWS: dict[str, dict[str, Any] | list[str]] = {
    "BERT's table": {},
    "MiniLM's table": {"embeddings.source": "sentence-transformers/all-MiniLM-L6-v2"},
    "Annealing": {"training.anneal": True},
    "Contrastive loss": {"training.contrastive_weight": 0.1},
    "Recombined pairs": ["recombined"],
    "Substitutions": ["substituted"],
    "Generated hypotheses": ["generated"],
}


@dataclass(frozen=True, eq=False)
class Share(c.Component[c.Examples]):
    """The first part of each training split of a `Labeler`'s artifact."""

    folder: Path
    share: float
    model_labelled: tuple[str, ...]

    output_type = c.Examples

    def files_read(self) -> list[Path]:
        return files_in(self.folder)

    def execute(self, context: c.Context) -> None:
        examples, manifest = c.Examples(self.folder), {}
        for name, split in examples.splits.items():
            if split.get("model_labelled") and split["source"] not in self.model_labelled:
                continue
            pairs = islice(examples.split(name), round(self.share * split["pairs"]))
            rows = ({field: getattr(pair, field) for field in STORED_FIELDS} for pair in pairs)
            manifest[name] = split | {"pairs": write_table(context.output / split["file"], rows)}
        write_json(context.output / "splits.json", manifest)


def accuracy(model: Any, pairs: Iterable[Pair]) -> float:
    return round(100 * keras_nli.evaluate(model, pairs)["accuracy"], 1)


def relatedness(model: Any, file: Path) -> float:
    """Pearson's r between the cosine of two sentences and people's score for them."""
    with file.open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    u, v = (model.encode([row[f"sentence_{side}"] for row in rows]) for side in "AB")
    cosines = (u * v).sum(axis=1) / np.linalg.norm(u, axis=1) / np.linalg.norm(v, axis=1)
    return round(np.corrcoef(cosines, [float(row["relatedness_score"]) for row in rows])[0, 1], 3)


@click.command()
@click.argument("corpora", type=Path)
@click.argument("preset_run", type=Path)
@click.argument("out", type=Path)
@click.option("--share", default=0.3, show_default=True)
def main(corpora: Path, preset_run: Path, out: Path, share: float) -> None:
    """Train a model for each row, on the pairs that PRESET_RUN had labelled."""
    labelled = c.Examples(
        max(preset_run.glob("artifacts/Labeler/[0-9]*"), key=lambda p: int(p.name))
    )
    dev = [name for name, split in labelled.splits.items() if split["role"] == "dev"]
    settings, added = SMALL | PLAIN, ()
    for row, change in ROWS.items():
        if isinstance(change, list):
            added += tuple(change)
        else:
            settings |= change
        recipe = pipelines.load_recipe("hbmp-small", settings)
        examples = Share(labelled.path, share, added)
        vocabulary = c.Transform(examples, recipe.vocabulary, recipe.embeddings)
        trainer = c.Trainer(examples, vocabulary, recipe.model, recipe.training)
        model = pipelines.run([trainer], out)[trainer].load()
        scores = {name: accuracy(model, labelled.split(name)) for name in dev}
        scores["SICK trial"] = relatedness(
            model, corpora / "senteval/downstream/SICK/SICK_trial.txt"
        )
        click.echo(f"{row}: {json.dumps(scores)}")


if __name__ == "__main__":
    main()
