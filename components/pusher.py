"""Publishes a model for TF Serving."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from keras_nli.components.artifacts import Artifact, Evaluation, Model, PushedModel, Validation
from keras_nli.components.base import Component, Context
from keras_nli.components.evaluator import Evaluator
from keras_nli.components.infra_validator import InfraValidator
from keras_nli.export.destinations import check_destination
from keras_nli.export.origin import Origin
from keras_nli.export.versions import new_version, newest_version
from keras_nli.files import StrPath, write_json


@dataclass(frozen=True, eq=False)
class Pusher(Component[PushedModel]):
    """Publishes the export of a model that both the evaluation and the validation passed.

    It becomes the next version in `destination`, by default the run's `serving`. Without a
    `validation`, the step adds an `InfraValidator` of its own.
    """

    model: Component[Model]
    evaluation: Component[Evaluation]
    destination: StrPath | None = None
    validation: Component[Validation] | None = None

    output_type = PushedModel

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.validation is None:
            object.__setattr__(self, "validation", InfraValidator(self.model))
        for name, step in self.inputs.items():
            if step.inputs.get("model", self.model) is not self.model and step is not self.model:
                raise TypeError(f"Pusher's '{name}' is of another model than the one to push.")
        if (
            self.destination
            and isinstance(self.evaluation, Evaluator)
            and self.evaluation.gates.max_drop is not None
            and self.evaluation.served is None
        ):
            raise TypeError("For gates.max_drop, give Evaluator the destination too, as `served`.")

    def files_read(self) -> list[Path]:
        return []  # The destination is written, not read.

    def still_holds(self, artifact: Artifact, context: Context) -> bool:
        """While what it pushed is what a server would choose."""
        export = PushedModel(artifact.path).export
        return export is None or export == self._already_pushed(context)

    def execute(self, context: Context) -> None:
        assert self.validation
        validation = context[self.validation]
        verdicts = [context[self.evaluation].verdict, validation.verdict]
        passed = all(verdict.passed for verdict in verdicts)
        reasons = [r for verdict in verdicts if verdict.passed == passed for r in verdict.reasons]
        export = None
        if passed:
            # A kill may have come between publishing and recording it.
            export = self._already_pushed(context) if context.may_reuse else None
            export = export or self._publish(validation.export, context)
        write_json(context.output / "verdict.json", {"passed": passed, "reasons": reasons})
        write_json(context.output / "push.json", {"export": export and str(export)})

    def _publish(self, export: Path, context: Context) -> Path:
        destination = self.destination or context.serving_folder
        check_destination(destination, "savedmodel")
        origin = Origin(str(context.run_folder.resolve()), context.key, context[self.model].sha256)
        with new_version(destination) as version:
            shutil.copytree(export, version.draft)
            origin.write(version.draft)
        return version.path.resolve()

    def _already_pushed(self, context: Context) -> Path | None:
        version = newest_version(self.destination or context.serving_folder)
        origin = Origin.of(version)
        return version.resolve() if version and origin and origin.key == context.key else None
