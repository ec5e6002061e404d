"""The entry point: subcommands, messages on standard error and exit statuses."""

import logging
import os
import sys
import warnings
from importlib import import_module

import click

from keras_nli.errors import InputError, InputWarning

COMMANDS = (
    "train",
    "predict",
    "encode",
    "generate",
    "evaluate",
    "ebr",
    "export",
    "inspect",
    "convert",
)
USER_FAULT = 2

logger = logging.getLogger("keras_nli")


class Commands(click.Group):
    """Finds each subcommand as `command` in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"{__package__}.{cmd_name}").command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="keras-nli")
def cli() -> None:
    """Recognise entailment, embed sentences and generate entailed sentences."""


def main() -> None:
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = lambda message, *_, **__: logger.warning("Warning: %s", message)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        cli(prog_name="keras-nli")
    except InputError as error:
        logger.error("Error: %s", error)
        sys.exit(USER_FAULT)
