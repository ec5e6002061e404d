"""Searches over a scripted model, whose next word depends only on the last."""

from itertools import product

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_nli.decoding.search import Constraint, Decoder, beam_search, sample
from keras_nli.text.vocabulary import END, START, UNKNOWN

A, B, C = 4, 5, 6
WORDS = 7


def script(rules):
    table = np.full((WORDS, WORDS), 1e-9, np.float32)
    for last, choices in rules.items():
        table[last, list(choices)] = list(choices.values())
    return table


def random_script(seed):
    return np.random.default_rng(seed).dirichlet(np.ones(WORDS), WORDS).astype(np.float32)


def decoder_of(tables, max_lengths):
    def next_token(tokens, state):
        return tf.math.log(tf.gather(tables, tokens, batch_dims=1)), state

    return Decoder(next_token, tf.zeros([tf.shape(tables)[0], 1]), max_lengths)


@tf.function(reduce_retracing=True, autograph=False)
def traced_search(tables, max_lengths, width, penalty, constraint):
    return beam_search(decoder_of(tables, max_lengths), width, penalty, constraint)


def search(tables, width, penalty=0.0, max_lengths=4, constraint=None):
    lengths = np.broadcast_to(max_lengths, len(tables)).astype(np.int32)
    arguments = (np.stack(tables), lengths, width, float(penalty))
    tokens, scores = traced_search(*map(tf.constant, arguments), constraint)
    return [
        [(tuple(np.trim_zeros(t)), s) for t, s in zip(*row, strict=True) if np.isfinite(s)]
        for row in zip(tokens.numpy(), scores.numpy(), strict=True)
    ]


def sentences(found):
    return [sentence for sentence, _ in found]


def every_sentence(table, penalty, max_length):
    scored = []
    for length in range(1, max_length + 1):
        for sentence in product([A, B, C], repeat=length):
            total = np.log(table[[START, *sentence], [*sentence, END]]).sum()
            scored.append((sentence, total / ((5 + length + 1) / 6) ** penalty))
    return sorted(scored, key=lambda item: -item[1])


def test_a_beam_finds_what_greedy_decoding_misses():
    table = script({START: {A: 0.6, B: 0.4}, A: {END: 0.5, C: 0.3, A: 0.2}, B: {END: 1}})
    assert search([table], 1) == [[((A,), pytest.approx(np.log(0.3)))]]
    assert sentences(search([table], 2)[0]) == [(B,), (A,)]


def test_the_length_penalty_reorders_beams():
    table = script({START: {A: 0.52, B: 0.48}, A: {END: 1}, B: {C: 1}, C: {END: 1}})
    assert sentences(search([table], 2, penalty=0)[0]) == [(A,), (B, C)]
    assert sentences(search([table], 2, penalty=1)[0]) == [(B, C), (A,)]


def test_no_marker_is_said_and_every_sentence_ends():
    table = script({START: {UNKNOWN: 0.5, END: 0.3, START: 0.1, A: 0.1}, A: {A: 1}})
    assert sentences(search([table], 1, max_lengths=3)[0]) == [(A, A, A)]


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([0, 1, 2]))
def test_a_wide_beam_ranks_every_sentence_as_brute_force_does(seed, penalty):
    (found,) = search([random_script(seed)], 60, penalty, max_lengths=3)
    assert dict(found) == pytest.approx(
        dict(every_sentence(random_script(seed), penalty, 3)), abs=1e-4
    )
    assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)


def slots(rows, *choices, anchored=False):
    masks = [[np.isin(range(WORDS), choice) for choice in choices]] * rows
    return Constraint(tf.constant(masks), tf.constant(anchored))


@settings(max_examples=20)
@given(st.integers(0, 999), st.booleans())
def test_a_constraint_gives_exactly_the_sentences_that_meet_it(seed, anchored):
    table, constraint = random_script(seed), slots(1, [C], [A, B], anchored=anchored)
    (found,) = search([table], 200, 1, constraint=constraint)
    wanted = {
        sentence: score
        for sentence, score in every_sentence(table, 1, 4)
        for at in range(1 if anchored else len(sentence))
        if sentence[at : at + 2] in [(C, A), (C, B)]
    }
    assert dict(found) == pytest.approx(wanted, abs=1e-4)


def test_a_constraint_that_cannot_be_met_gives_nothing():
    assert search([random_script(0)], 3, constraint=slots(1, [UNKNOWN])) == [[]]


@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(1, 4), st.booleans())
def test_beams_are_the_same_alone_or_batched(seed, width, constrained):
    tables, lengths = [random_script(seed + row) for row in range(3)], [2, 9, 5]
    together = search(tables, width, 1, lengths, slots(3, [B]) if constrained else None)
    for table, length, found in zip(tables, lengths, together, strict=True):
        (alone,) = search([table], width, 1, length, slots(1, [B]) if constrained else None)
        assert dict(found) == pytest.approx(dict(alone), abs=1e-5)


@pytest.mark.parametrize(("temperature", "share"), [(1.0, 0.75), (0.5, 0.9)])
def test_samples_follow_the_distribution(temperature, share):
    table = script({START: {UNKNOWN: 0.6, A: 0.3, B: 0.1}, A: {END: 1}, B: {END: 1}})
    uniforms = np.full((1, 1000, 3), 0.5, np.float32)
    uniforms[0, :, 0] = np.arange(1000) / 1000
    decoder = decoder_of(tf.constant(table[None]), tf.constant([2]))
    tokens, scores = sample(decoder, tf.constant(uniforms), temperature, 0.0)
    is_a = tokens.numpy()[0, :, 0] == A
    assert is_a.mean() == pytest.approx(share, abs=0.002)
    np.testing.assert_allclose(scores.numpy()[0][is_a], np.log(0.3), atol=1e-5)
