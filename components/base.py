"""What a step is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, cast, get_args, get_origin, get_type_hints

from keras_nli.components.artifacts import Artifact

Output = TypeVar("Output", bound=Artifact, covariant=True)
Input = TypeVar("Input", bound=Artifact)


@dataclass(frozen=True, eq=False)
class Component(ABC, Generic[Output]):
    """A step, declared as a frozen dataclass.

    A field of type `Component[X]` is an input: the `X` that another step makes. Every other field
    is a setting. A step depends on nothing else, and writes into the folder that it is given.
    """

    output_type: ClassVar[type[Artifact]] = Artifact

    def __post_init__(self) -> None:
        for name, hint in get_type_hints(type(self)).items():
            if get_origin(hint) is not Component:
                continue
            (expected,), given = get_args(hint), getattr(self, name)
            if not (isinstance(given, Component) and issubclass(given.output_type, expected)):
                raise TypeError(
                    f"{self.name}'s '{name}' must be a step that makes {expected.__name__}, "
                    f"not {type(given).__name__}."
                )

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def inputs(self) -> dict[str, "Component[Artifact]"]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, Component)}

    @abstractmethod
    def execute(self, context: "Context") -> None:
        """Does the work, and writes the artifact's files into `context.output`."""


@dataclass(frozen=True)
class Context:
    """What the runner hands to a step.

    Attributes:
        output: An empty folder, which becomes the step's artifact if the step succeeds.
        run_folder: The folder of the whole run.
    """

    output: Path
    run_folder: Path
    _artifacts: Mapping[Component[Any], Artifact]

    def __getitem__(self, step: Component[Input]) -> Input:
        """The artifact that one of the step's inputs made."""
        return cast(Input, self._artifacts[step])
