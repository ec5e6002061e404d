"""What the cache can know of a step's settings."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError, to_jsonable_python

COMPARABLE = (str, int, float, type(None), os.PathLike, Enum)


def as_json(values: Mapping[str, Any]) -> dict[str, Any] | None:
    """None if one of them, such as a function or an iterator, cannot be compared."""
    if not all(isinstance(leaf, COMPARABLE) for leaf in _leaves(values)):
        return None
    try:
        return to_jsonable_python(values)
    except PydanticSerializationError:
        return None


def named_files(values: Mapping[str, Any]) -> list[Path] | None:
    """The files that the values name. None if one names a folder, which may hold anything."""
    names = [leaf for leaf in _leaves(values) if isinstance(leaf, str | os.PathLike)]
    if any(map(os.path.isdir, names)):
        return None
    return list(map(Path, filter(os.path.isfile, names)))


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, BaseModel) or (is_dataclass(value) and hasattr(value, "__dict__")):
        value = vars(value)
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(part)
    else:
        yield value
