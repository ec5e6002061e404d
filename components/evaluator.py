"""Scores a trained model."""

from dataclasses import dataclass

from keras_nli.components.artifacts import Evaluation, Examples, Model
from keras_nli.components.base import Component, Context
from keras_nli.evaluation.classification import evaluate
from keras_nli.evaluation.generation import evaluate_generator
from keras_nli.files import write_json


@dataclass(frozen=True, eq=False)
class Evaluator(Component[Evaluation]):
    """Scores the saved model, as users will load it, on every dev and test split."""

    examples: Component[Examples]
    model: Component[Model]

    output_type = Evaluation

    def execute(self, context: Context) -> None:
        examples, model = context[self.examples], context[self.model].load()
        metrics = {}
        for name, split in examples.splits.items():
            if split["role"] == "train":
                continue
            if hasattr(model, "generate"):
                scores = evaluate_generator(model, examples.split(name))
            else:
                # A held-out split that happens to lack a label is not two-label data.
                scores = evaluate(model, examples.split(name), fold=not split["held_out"])
            metrics[name] = scores | {"synthetic": split["synthetic"]}
        write_json(context.output / "metrics.json", metrics)
