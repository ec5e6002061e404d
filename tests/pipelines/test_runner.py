import subprocess
import sys

import pytest

from keras_nli import InputError
from keras_nli.components import DataSettings, Evaluator, ExampleGen
from keras_nli.pipelines import run
from tests.pipelines.toy_steps import Constant, Divide

COUNTER = """
import sys
from dataclasses import dataclass
from keras_nli import components, pipelines

@dataclass(frozen=True, eq=False)
class Count(components.Component):
    def execute(self, context):
        context.workspace.mkdir(parents=True, exist_ok=True)
        (context.output / "half-written").touch()
        with (context.workspace / "starts").open("a") as starts:
            starts.write("x")
        print((context.workspace / "starts").read_text(), flush=True)
        sys.stdin.read()

pipelines.run([Count()], sys.argv[1])
"""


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


def test_a_folder_serves_one_run_at_a_time_and_a_kill_frees_it(tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER)
    folder = tmp_path / "run"
    command = [sys.executable, tmp_path / "counter.py", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"x\n"
        with pytest.raises(InputError, match="Another run is using"):
            run([Constant(1)], folder)
        first.kill()
    assert subprocess.check_output(command, input=b"") == b"xx\n"  # It found its workspace.
    assert [path.name for path in (folder / "artifacts/Count").iterdir()] == ["1"]
    assert not list((folder / "checkpoints").iterdir())
