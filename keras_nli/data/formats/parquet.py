"""Parquet, with the label names that Hugging Face datasets keep in it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from keras_nli.data.limits import MAX_ROW_CHARACTERS, check_part, row_too_long
from keras_nli.data.rows import Row
from keras_nli.data.sources import Source
from keras_nli.errors import InputError

BATCH_ROWS = 256


def parquet_rows(source: Source) -> Iterator[Row]:
    import pyarrow  # Slow to import, and most files do not need it.
    import pyarrow.parquet

    with source.open() as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            class_names = _class_names(file.schema_arrow.metadata or {})
            for number, columns in enumerate(_records(file, source.name), 1):
                if any(
                    isinstance(v, str) and len(v) > MAX_ROW_CHARACTERS for v in columns.values()
                ):
                    raise row_too_long(source.name, number)
                yield Row(number, name_classes(columns, class_names))
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            raise InputError(f"{source.name} is not a readable Parquet file ({error}).") from None


def name_classes(columns: dict[str, Any], names: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """Puts a source's own names in place of its class numbers. -1, for no label, stays."""
    for column, classes in names.items():
        if isinstance(index := columns.get(column), int) and 0 <= index < len(classes):
            columns[column] = classes[index]
    return columns


def _records(file: Any, name: str) -> Iterator[dict[str, Any]]:
    for group in range(file.num_row_groups):
        check_part(name, "a row group", file.metadata.row_group(group).total_byte_size)
        for batch in file.iter_batches(BATCH_ROWS, row_groups=[group], use_threads=False):
            yield from batch.to_pylist()


def _class_names(metadata: Mapping[bytes, bytes]) -> dict[str, Sequence[str]]:
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {
            column: list(feature["names"])
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}  # The labels stay numbers, and the user is asked for their order.
