"""Pairs a second of the three classic EBR judges together, beside NLTK's one RTE classifier.

python benchmarks/ebr_judges.py snli_1.0_dev.jsonl
"""

import sys
from collections.abc import Sequence
from itertools import islice
from time import perf_counter
from types import SimpleNamespace

import click
from nltk.classify import MaxentClassifier, rte_features

from keras_nli.data.pairs import Pair
from keras_nli.data.reader import read_pairs
from keras_nli.evaluation.ebr.panel import Panel
from keras_nli.pipelines.cli.output import print_table

TARGET = 200
PEER_TRAINING_PAIRS = 200


def nltk_features(pair: Pair) -> dict[str, int]:
    return rte_features(SimpleNamespace(text=pair.premise, hyp=pair.hypothesis))


def nltk_speed(pairs: Sequence[Pair]) -> float:
    examples = [(nltk_features(p), p.label == "entailment") for p in pairs[:PEER_TRAINING_PAIRS]]
    classifier = MaxentClassifier.train(examples, "GIS", trace=0, max_iter=5)
    start = perf_counter()
    classifier.classify_many([nltk_features(pair) for pair in pairs])
    return len(pairs) / (perf_counter() - start)


@click.command()
@click.argument("file")
@click.option("--pairs", "limit", type=click.IntRange(min=1), default=3400, show_default=True)
@click.option("--no-wordnet", is_flag=True)
def main(file: str, limit: int, no_wordnet: bool) -> None:
    """Time the judges on the first pairs of FILE, and exit with 1 if they miss the target."""
    pairs = list(islice(read_pairs(file), limit))
    # One pass, loading included: a second would find every word in the caches.
    start = perf_counter()
    panel = Panel.shipped(None if no_wordnet else "auto")
    panel.verdicts(pairs)
    ours = len(pairs) / (perf_counter() - start)
    peer = nltk_speed(pairs)
    speeds = {"biutee, edit and tie": ours, "NLTK's RTE classifier": peer}
    print_table(
        ["", "pairs/s", "ratio to NLTK"],
        ([name, f"{speed:,.0f}", f"{speed / peer:.2f}"] for name, speed in speeds.items()),
    )
    click.echo(f"{len(pairs):,} pairs. WordNet: {panel.wordnet}. Target: {TARGET} pairs/s.")
    sys.exit(int(ours < TARGET))


if __name__ == "__main__":
    main()
