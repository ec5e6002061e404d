from dataclasses import dataclass

import pytest

from keras_nli import InputError
from keras_nli.components import Artifact, Component, DataSettings, Evaluator, ExampleGen
from keras_nli.pipelines import run


class Number(Artifact):
    @property
    def value(self):
        return float((self.path / "value").read_text())


@dataclass(frozen=True, eq=False)
class Constant(Component[Number]):
    value: float

    output_type = Number

    def execute(self, context):
        (context.output / "value").write_text(str(self.value))


@dataclass(frozen=True, eq=False)
class Divide(Component[Number]):
    top: Component[Number]
    bottom: Component[Number]

    output_type = Number

    def execute(self, context):
        with (context.output / "value").open("w") as file:
            file.write(str(context[self.top].value / context[self.bottom].value))


def test_steps_run_once_each_after_their_inputs(tmp_path):
    two = Constant(2)
    result = Divide(Divide(Constant(12), two), two)
    done = run([result, two], tmp_path)
    assert done[result].value == 3
    assert [execution.artifact.value for execution in done.executions] == [12, 2, 6, 3]


def test_a_failed_step_leaves_no_artifact(tmp_path):
    with pytest.raises(ZeroDivisionError):
        run([Divide(Constant(1), Constant(0))], tmp_path)
    assert not list((tmp_path / "artifacts/Divide").iterdir())


def test_an_input_of_the_wrong_type_is_refused_before_anything_runs():
    examples = ExampleGen(DataSettings(sources=["starter"]))
    with pytest.raises(TypeError, match="'model' must be a step that makes Model, not ExampleGen"):
        Evaluator(examples, examples)


def test_the_users_own_files_are_safe(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run([Constant(1)], tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    (tmp_path / "project").mkdir()
    (tmp_path / "project/config.yaml").write_text("mine")
    with pytest.raises(InputError, match=r"would write over its config\.yaml"):
        run([Constant(1)], tmp_path / "project")


def test_a_folder_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "keras-nli.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="format version 99"):
        run([Constant(1)], tmp_path)
