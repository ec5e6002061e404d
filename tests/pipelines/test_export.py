import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from keras_nli import load
from keras_nli.pipelines.cli.main import cli

STORED = Path(__file__).parents[1] / "stored/1"
CLASSIFIER = STORED / "classifier.keras"


def export(*arguments):
    return CliRunner().invoke(cli, ["export", *map(str, arguments)])


def test_an_int8_export_is_the_next_version(tmp_path):
    folder = shutil.copytree(STORED / "onnx", tmp_path / "onnx")
    result = export(folder, "--model", CLASSIFIER, "--format", "onnx", "--int8", "--json")
    assert json.loads(result.stdout) == {"export": str(folder / "3")}
    assert json.loads((folder / "3/export.json").read_bytes())["int8"] is True
    assert load(folder).labels == ("yes", "no")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", CLASSIFIER, "--int8"], "Add --format onnx"),
        (["--model", CLASSIFIER], "1 is an ONNX export, and a server"),
        (["--model", STORED / "onnx", "--format", "onnx"], "cannot be exported again"),
    ],
)
def test_a_slip_is_refused_and_writes_nothing(flags, message, tmp_path, caplog):
    folder = shutil.copytree(STORED / "onnx", tmp_path / "onnx")
    result = export(folder, *flags)
    assert result.exit_code == 2
    assert message in result.stderr + caplog.text
    assert sorted(path.name for path in folder.iterdir()) == ["1", "2"]
