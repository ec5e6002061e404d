"""python -m benchmarks.speed SNLI_TRAIN [--work NAME]... [--repeats N] [--json]"""

import logging
import tempfile
from pathlib import Path

import click

from benchmarks.speed.report import markdown, summary
from benchmarks.speed.runner import measure
from benchmarks.speed.workload import make_workload
from benchmarks.speed.works import WORKS
from keras_nli.errors import InputError
from keras_nli.pipelines.cli.output import json_option, print_json


@click.command()
@click.argument("snli_train")
@click.option(
    "--work", "names", multiple=True, type=click.Choice(WORKS), help="Repeatable. Default: all."
)
@click.option("--repeats", type=click.IntRange(min=1), default=3, show_default=True)
@json_option
def main(snli_train: str, names: tuple[str, ...], repeats: int, as_json: bool) -> None:
    """Time keras-nli and its peers on sentences of SNLI_TRAIN, a file of labelled pairs."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    with tempfile.TemporaryDirectory() as folder:
        try:
            workload = make_workload(snli_train, Path(folder))
        except InputError as error:
            raise click.BadParameter(str(error), param_hint="SNLI_TRAIN") from None
        results = {name: measure(WORKS[name], workload, repeats) for name in names or WORKS}
    found = summary(WORKS, results)
    if as_json:
        print_json(found)
    else:
        click.echo(markdown(found))


if __name__ == "__main__":
    main()
