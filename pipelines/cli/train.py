"""`keras-nli train`"""

from pathlib import Path
from typing import Any

import click
import yaml

from keras_nli.components import Evaluation, PushedModel
from keras_nli.data.options import ReadOptions
from keras_nli.pipelines.cli.ebr import print_ebr
from keras_nli.pipelines.cli.evaluate import print_scores
from keras_nli.pipelines.cli.output import json_option, print_json
from keras_nli.pipelines.cli.reading import reading_options
from keras_nli.pipelines.recipe import load_recipe
from keras_nli.pipelines.recipe_files import RecipeLoader, built_in_names
from keras_nli.pipelines.training import train


def _parse_overrides(_: click.Context, __: click.Parameter, items: tuple[str, ...]) -> Any:
    overrides = {}
    for item in items:
        key, equals, text = item.partition("=")
        if not equals:
            raise click.BadParameter(f"'{item}' is not KEY=VALUE, as in model.units=100.")
        try:
            overrides[key.strip()] = yaml.load(text, RecipeLoader)
        except (yaml.YAMLError, ValueError):  # A path may hold what YAML takes for syntax.
            overrides[key.strip()] = text
    return overrides


@click.command(epilog=f"\b\nBuilt-in recipes:\n{chr(10).join(built_in_names())}")
@click.argument("recipe")
@click.option(
    "--data",
    metavar="DATA",
    multiple=True,
    help="A file, a corpus folder, 'starter' (synthetic) or tfds:NAME. Repeat it to join corpora.",
)
@click.option("--out", metavar="DIR", help="The run folder.  [default: runs/RECIPE]")
@click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_parse_overrides,
    help="Change a setting of the recipe, as in model.units=100.",
)
@click.option("--push-to", metavar="DIR", help="Publish the export here, not in the run folder.")
@reading_options
@json_option
def command(
    recipe: str,
    data: tuple[str, ...],
    out: str | None,
    overrides: dict[str, Any],
    push_to: str | None,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Train, evaluate and export a model. RECIPE is a built-in name or a YAML file."""
    for name, value in reading.model_dump(exclude_unset=True).items():
        overrides[f"reading.{name}"] = value
    if data:
        overrides["data.sources"] = list(data)
    folder = out or Path("runs", Path(recipe).stem)
    run = train(load_recipe(recipe, overrides), folder, push_to=push_to)

    metrics, export = run.artifact(Evaluation).metrics, run.artifact(PushedModel).export
    if as_json:
        steps = [{"name": done.step.name, "cached": done.cached} for done in run.executions]
        print_json({"metrics": metrics, "steps": steps, "export": str(export)})
        return
    for split, scores in metrics.items():
        (print_scores if "accuracy" in scores else _print_generation)(split, scores)
        click.echo()
    click.echo(f"Model:      {run.folder}\nSavedModel: {export}")


def _print_generation(split: str, scores: dict[str, Any]) -> None:
    pairs = f"{scores['pairs']:,} {'synthetic ' * scores['synthetic']}pairs"
    click.echo(f"{split}: perplexity {scores['perplexity']:.2f} on {pairs}\n")
    print_ebr(scores)
