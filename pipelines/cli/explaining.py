"""`--explain`, for people."""

from collections.abc import Mapping
from typing import Any

import click

from keras_nli.pipelines.cli.output import percent, print_table

BAR_WIDTH = 10
WORDS_ATTENDED = 3


def print_pooling(explanation: Mapping[str, Any]) -> None:
    """For each sentence, the share of each layer's maxima that each token won."""
    for side, winners in explanation.items():
        layers = winners["shares"]
        columns = [[_bar(share, max(shares)) for share in shares] for shares in layers]
        click.echo()
        print_table(
            [side, *(f"layer {number}" for number in range(1, len(layers) + 1))],
            zip(winners["tokens"], *columns, strict=True),
        )
    click.echo()


def print_attention(attention: Mapping[str, Any]) -> None:
    """For each generated token, the premise's tokens that it attended to most."""
    shown = min(WORDS_ATTENDED, len(attention["premise"]))
    rows = []
    for token, weights in zip(attention["hypothesis"], attention["weights"], strict=True):
        ranked = sorted(zip(attention["premise"], weights, strict=True), key=lambda seen: -seen[1])
        rows.append([token, *(f"{word} {percent(share):>6}" for word, share in ranked[:shown])])
    click.echo()
    print_table(["writing", "looked at", "then", "then"][: shown + 1], rows)
    click.echo()


def _bar(share: float, largest: float) -> str:
    return f"{'#' * round(BAR_WIDTH * share / largest)} {percent(share):>6}"
