"""Premises a second of a generator, beside a peer that runs the same model without keeping state.

python benchmarks/generation_speed.py runs/reslstm snli_1.0_dev.jsonl
"""

import sys
from collections.abc import Callable
from statistics import median
from time import perf_counter

import click
import numpy as np
import tensorflow as tf
from more_itertools import chunked

import keras_nli
from keras_nli.decoding.writer import MAX_LENGTH
from keras_nli.pipelines.cli.output import print_table
from keras_nli.text.tokenizer import pad
from keras_nli.text.vocabulary import END, START

TARGET = 200
REPEATS = 3
PEER = "greedy, running the whole model at every step"


def stateless_decoder(model: keras_nli.EntailmentGenerator) -> Callable[[list[str]], None]:
    """Greedy decoding as Keras's seq2seq examples do it, but batched and traced."""
    ids = tf.TensorSpec([None, None], tf.int32)

    @tf.function(input_signature=[ids, ids])
    def next_tokens(premise: tf.Tensor, hypothesis: tf.Tensor) -> tf.Tensor:
        logits = model({"premise": premise, "hypothesis": hypothesis})
        return END + tf.argmax(logits[:, -1, END:], axis=1, output_type=tf.int32)

    def decode(premises: list[str]) -> None:
        for batch in chunked(sorted(premises, key=len), 64):
            premise = pad(model.token_ids(tf.constant(batch), tf.constant(batch)))
            said = np.full((len(batch), 1), START, np.int32)
            while said.shape[1] <= MAX_LENGTH and not (said == END).any(axis=1).all():
                said = np.column_stack([said, next_tokens(premise, said)])

    return decode


@click.command()
@click.argument("model")
@click.argument("file")
@click.option("--premises", "limit", type=click.IntRange(min=1), default=1000, show_default=True)
def main(model: str, file: str, limit: int) -> None:
    """Time MODEL on the first distinct premises of FILE. Exit with 1 if it misses the target."""
    generator = keras_nli.load(model)
    premises = list(dict.fromkeys(pair.premise for pair in keras_nli.read_pairs(file)))[:limit]
    contenders = {
        "greedy": generator.generate,
        "beam of 5": lambda texts: generator.generate(texts, decoding="beam", beam_width=5),
        PEER: stateless_decoder(generator),
    }
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for decode in contenders.values():
        decode(premises[:64])  # Tracing is not timed.
    for _ in range(REPEATS):
        for name, decode in contenders.items():
            start = perf_counter()
            decode(premises)
            rates[name].append(len(premises) / (perf_counter() - start))
    medians = {name: median(found) for name, found in rates.items()}
    print_table(
        ["", "premises/s", "ratio to the last"],
        ([name, f"{rate:,.0f}", f"{rate / medians[PEER]:.1f}"] for name, rate in medians.items()),
    )
    sys.exit(int(medians["greedy"] < TARGET))


if __name__ == "__main__":
    main()
