"""Reads YAML recipes into flat settings that remember their file and line."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from keras_nli.errors import InputError, suggestion
from keras_nli.formats import RECIPE_FORMAT, check_format

BUILT_IN = Path(__file__).parent / "recipes"

Key = tuple[str, ...]  # A section, then a name.
SPACE = ("tuning", "space")


class Setting(NamedTuple):
    value: Any
    origin: str  # For messages.
    folder: Path | None  # Where a relative path in the value starts from.


class RecipeLoader(yaml.SafeLoader):
    """Leaves dates, `yes` and `no` as text: a label or a folder may be called that."""

    yaml_implicit_resolvers = {  # noqa: RUF012  PyYAML's own class attribute.
        start: [rule for rule in rules if not rule[0].endswith((":timestamp", ":bool"))]
        for start, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


RecipeLoader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("(true|false)$"), "tf")


def built_in_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.yaml"))


def read_recipe(recipe: str, extended_by: tuple[Path, ...] = ()) -> dict[Key, Setting]:
    """The settings of a recipe, over those of the recipe that it `extends`."""
    path = _locate(recipe, extended_by[-1].parent if extended_by else Path())
    if path.resolve() in map(Path.resolve, extended_by):
        raise InputError(f"{path} extends itself.")
    settings = _parse(path)
    if version := settings.pop(("format_version",), None):
        check_format(str(path), version.value, RECIPE_FORMAT)
    if base := settings.pop(("extends",), None):
        return read_recipe(str(base.value), (*extended_by, path)) | settings
    return settings


def settings_in(key: Key, value: Any, origin: str, folder: Path | None) -> dict[Key, Setting]:
    """One setting, or one for each key if the value is a whole section."""
    if len(key) == 1 and isinstance(value, dict):
        return {(*key, str(name)): Setting(item, origin, folder) for name, item in value.items()}
    return {key: Setting(value, origin, folder)}


def _locate(recipe: str, folder: Path) -> Path:
    if recipe in built_in_names():
        return BUILT_IN / f"{recipe}.yaml"
    path = folder / Path(recipe).expanduser()
    if not path.is_file():
        hint = suggestion(recipe, built_in_names())
        raise InputError(f"'{recipe}' is neither a file nor a built-in recipe. {hint}")
    return path


def _parse(path: Path) -> dict[Key, Setting]:
    settings: dict[Key, Setting] = {}
    folder = BUILT_IN if path.parent == BUILT_IN else path.parent.absolute()

    def visit(loader: yaml.SafeLoader, mapping: yaml.MappingNode, section: Key) -> None:
        for name, node in mapping.value:
            key = (*section, *str(name.value).split("."))
            origin = f"{path}, line {name.start_mark.line + 1}"
            if len(key) == 1 and isinstance(node, yaml.MappingNode):
                visit(loader, node, key)
            elif key in settings:
                raise InputError(f"{origin}: '{'.'.join(key)}' is set twice.")
            elif len(key) > 1 or node.value:  # An empty section sets nothing.
                settings[key] = Setting(loader.construct_object(node, deep=True), origin, folder)

    try:
        loader = RecipeLoader(path.read_bytes())
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{path} is not a recipe: expected sections such as 'model:'.")
        visit(loader, root, ())
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}.") from None
    except InputError:
        raise
    except (yaml.YAMLError, RecursionError, ValueError):
        raise InputError(f"{path} is not a YAML text file.") from None
    return settings
