"""Results on standard output: JSON for programs, tables for people."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import click

Item = TypeVar("Item")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: Any) -> None:
    sys.stdout.write(json.dumps(value, ensure_ascii=False) + "\n")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints names in the first column and figures in the rest. No cell is read as markup."""
    from rich import box  # Slow to import, and a single prediction needs no table.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        table.add_column(
            Text(_visible(header)), justify="right" if index else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(_visible(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def _visible(cell: object) -> str:
    """Spells out control characters, with which a user's data could steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], str(cell))


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.1%}"


def progress(items: Iterable[Item], unit: str) -> Iterable[Item]:
    """A running count on standard error, if that is a terminal and the work is slow."""
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", delay=2, disable=None, leave=False)
