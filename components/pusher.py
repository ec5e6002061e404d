"""Publishes a model for TF Serving."""

from dataclasses import dataclass

from keras_nli.components.artifacts import Evaluation, Model, PushedModel
from keras_nli.components.base import Component, Context
from keras_nli.files import StrPath, write_json


@dataclass(frozen=True, eq=False)
class Pusher(Component[PushedModel]):
    """Exports an evaluated model as the next version in `destination`, or the run's `serving`."""

    model: Component[Model]
    evaluation: Component[Evaluation]
    destination: StrPath | None = None

    output_type = PushedModel

    def execute(self, context: Context) -> None:
        from keras_nli.export.saved_model import export_saved_model

        destination = self.destination or context.run_folder / "serving"
        export = export_saved_model(context[self.model].load(), destination)
        write_json(context.output / "push.json", {"export": str(export.resolve())})
