"""Runs steps in the order that their inputs require."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from keras_nli.components import Artifact, Component, Context
from keras_nli.export.versions import new_version
from keras_nli.files import StrPath
from keras_nli.pipelines.run_folder import claim

Output = TypeVar("Output", bound=Artifact)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Execution:
    step: Component[Any]
    artifact: Artifact
    cached: bool = False


@dataclass(frozen=True)
class Run:
    """A finished run. `run[step]` is the artifact that a step made."""

    folder: Path
    executions: tuple[Execution, ...]

    def __getitem__(self, step: Component[Output]) -> Output:
        return cast(Output, {done.step: done.artifact for done in self.executions}[step])

    def artifact(self, kind: type[Output]) -> Output:
        """The last artifact of a type."""
        return [done.artifact for done in self.executions if isinstance(done.artifact, kind)][-1]


def run(steps: Iterable[Component[Any]], folder: StrPath) -> Run:
    """Runs `steps` and the steps that they need, once each.

    Each artifact becomes `folder/artifacts/<step>/<number>`, whole or not at all. Earlier runs'
    artifacts stay.
    """
    folder = claim(folder)
    artifacts: dict[Component[Any], Artifact] = {}
    ordered = _in_order(steps)
    for number, step in enumerate(ordered, start=1):
        logger.info("[%d/%d] %s", number, len(ordered), step.name)
        inputs = {source: artifacts[source] for source in step.inputs.values()}
        with new_version(folder / "artifacts" / step.name) as version:
            version.draft.mkdir()
            step.execute(Context(version.draft, folder, inputs))
        artifacts[step] = step.output_type(version.path)
    return Run(folder, tuple(Execution(*done) for done in artifacts.items()))


def _in_order(steps: Iterable[Component[Any]]) -> list[Component[Any]]:
    """Inputs first. Steps are frozen, so they cannot form a cycle."""
    ordered = (earlier for step in steps for earlier in [*_in_order(step.inputs.values()), step])
    return list(dict.fromkeys(ordered))
