import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import keras_nli

ROOT = Path(__file__).parents[1]
SOURCES = ("keras_nli", "components", "pipelines", "saved_models/presets")


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("keras_nli", ("keras_nli.components", "keras_nli.pipelines")),
        ("components", ("keras_nli.pipelines",)),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    found = {(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    assert found
    assert not [(file, name) for file, name in found if name.startswith(forbidden)]


def test_every_public_name_loads():
    assert [getattr(keras_nli, name).__name__ for name in keras_nli.__all__] == keras_nli.__all__


def test_the_wheel_holds_every_source_file_under_one_import_name(tmp_path):
    for name in SOURCES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    wanted = {
        ("" if path.is_relative_to(tmp_path / "keras_nli") else "keras_nli/")
        + path.relative_to(tmp_path).as_posix().removeprefix("saved_models/")
        for path in tmp_path.rglob("*.*")
    }
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").iterdir()
    assert {name for name in zipfile.ZipFile(wheel).namelist() if "dist-info" not in name} == wanted
