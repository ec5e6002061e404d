"""Leaving finished premises out of a step changes nothing but the work."""

import numpy as np
import pytest
import tensorflow as tf

from keras_nli.decoding.search import Constraint, Decoder, beam_search, sample

WORDS = 9
RANDOM = np.random.default_rng(0)
TABLES = np.log(RANDOM.dirichlet(np.ones(WORDS), (3, WORDS))).astype(np.float32)
UNIFORMS = tf.constant(RANDOM.random((3, 4, 7), np.float32))
SLOTS = Constraint(tf.constant(np.arange(WORDS) == [[[4]], [[5]], [[6]]]), tf.constant(False))


@pytest.mark.parametrize(
    "search",
    [
        lambda decoder: beam_search(decoder, 3, 1.0),
        lambda decoder: beam_search(decoder, 2, 1.0, SLOTS),
        lambda decoder: sample(decoder, UNIFORMS, 1.0, 1.0),
    ],
    ids=["beams", "guided", "samples"],
)
def test_the_same_sentences_come_of_fewer_rows(search):
    def run(knows_premise):
        premises = []

        def next_token(tokens, state):
            premises.append(len(tokens))
            return tf.gather(tf.gather(TABLES, state[:, 0]), tokens, batch_dims=1), state

        decoder = Decoder(next_token, tf.range(3), tf.constant([1, 6, 2]), knows_premise)
        return search(decoder), premises

    (wanted, every), (found, fewer) = run(False), run(True)
    np.testing.assert_array_equal(found.tokens, wanted.tokens)
    np.testing.assert_array_equal(found.scores, wanted.scores)
    assert sum(fewer) < sum(every)
