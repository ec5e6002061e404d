"""`keras-nli export`"""

import click

from keras_nli.pipelines.cli.models import model_option
from keras_nli.pipelines.cli.output import json_option, print_json


@click.command()
@click.argument("folder", metavar="DIR")
@model_option
@click.option("--format", type=click.Choice(["savedmodel"]), expose_value=False, help="The format.")
@json_option
def command(folder: str, model: str, as_json: bool) -> None:
    """Export a model as the next numbered version in DIR, for TF Serving."""
    from keras_nli.export.saved_model import export_saved_model
    from keras_nli.models.loading import load

    version = export_saved_model(load(model), folder).resolve()
    if as_json:
        print_json({"export": str(version)})
    else:
        click.echo(version)
