"""Beam search and sampling over a next-token function, in TensorFlow ops so that they export.

Every premise has several rows, its beams or samples. No row depends on another premise's.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from keras_nli.text.vocabulary import END, PAD, START, UNKNOWN

IMPOSSIBLE = float("-inf")


class Decoder(NamedTuple):
    """A model, as a search sees it."""

    # From the last tokens (batch, rows) and the states (batch, rows, ...), to log-probabilities
    # (batch, rows, words) and the new states.
    next_token: Callable[[tf.Tensor, tf.Tensor], tuple[tf.Tensor, tf.Tensor]]
    state: tf.Tensor  # (batch, ...) before the first token
    max_lengths: tf.Tensor  # (batch,) tokens, not counting the end marker


class Constraint(NamedTuple):
    """Slots that a sentence must fill with consecutive tokens."""

    slots: tf.Tensor  # (batch, slots, words) true for the words that fill each slot
    anchored: tf.Tensor  # Whether the slots open the sentence, or may stand anywhere.


class Sequences(NamedTuple):
    tokens: tf.Tensor  # (batch, rows, steps), with zeros after the last word
    scores: tf.Tensor  # (batch, rows) normalised log-probabilities; -inf for a row with no sentence


def normalised(log_probability: tf.Tensor, length: tf.Tensor, penalty: tf.Tensor) -> tf.Tensor:
    """The length penalty of Wu et al. (2016). `length` counts the end marker."""
    return log_probability / ((5.0 + tf.cast(length, tf.float32)) / 6.0) ** penalty


def beam_search(
    decoder: Decoder, width: tf.Tensor, penalty: tf.Tensor, constraint: Constraint | None = None
) -> Sequences:
    """The `width` best sentences found, best first. A width of 1 is greedy decoding.

    With a constraint this is grid beam search (Hokamp and Liu, 2017): there is a bank of `width`
    beams for each number of slots filled, and only the last bank's beams may end.
    """
    batch = tf.shape(decoder.max_lengths)[0]
    banks = 1 if constraint is None else tf.shape(constraint.slots)[1] + 1
    rows = banks * width
    in_last_bank = tf.range(rows) >= rows - width

    def unfinished(step: tf.Tensor, beams: _Rows) -> tf.Tensor:
        # Log-probabilities only fall, so this bounds what a live beam can still score.
        hope = normalised(beams.total, decoder.max_lengths[:, None] + 1, penalty)
        last_bank = normalised(beams.total, beams.length, penalty)[:, -width:]
        worst = tf.reduce_min(last_bank, axis=1, keepdims=True)
        live = beams.live() & (in_last_bank | (hope > worst))
        return tf.reduce_any(live)

    def advance(step: tf.Tensor, beams: _Rows) -> tuple[tf.Tensor, _Rows]:
        log_probabilities, state = _allowed(decoder, step, beams, may_end=in_last_bank)
        totals = beams.total[:, :, None] + log_probabilities  # (batch, rows, words)
        lengths = beams.length + tf.cast(~beams.ended, tf.int32)
        scores = normalised(totals, lengths[:, :, None], penalty)
        words = tf.shape(scores)[2]
        scores, choice = _best(tf.reshape(scores, [batch, banks, width, words]), constraint)
        parent, token = choice // words, choice % words

        def inherit(values: tf.Tensor) -> tf.Tensor:
            return tf.gather(values, parent, batch_dims=1)

        total = tf.gather(tf.reshape(totals, [batch, rows * words]), choice, batch_dims=1)
        total = tf.where(scores > IMPOSSIBLE, total, IMPOSSIBLE)
        parents = _Rows(
            inherit(beams.tokens), inherit(state), total, inherit(lengths), inherit(beams.ended)
        )
        return step + 1, parents.with_token(token)

    # The beams start alike, so only one may grow at first.
    beams = _loop(
        unfinished, advance, _start(decoder, tf.where(tf.range(rows) == 0, 0.0, IMPOSSIBLE))
    )
    tokens, scores = beams.finished(penalty)
    return Sequences(tokens[:, -width:], scores[:, -width:])


def sample(
    decoder: Decoder, uniforms: tf.Tensor, temperature: tf.Tensor, penalty: tf.Tensor
) -> Sequences:
    """Draws each token by inverting its distribution at `uniforms` (batch, rows, steps)."""

    def advance(step: tf.Tensor, rows: _Rows) -> tuple[tf.Tensor, _Rows]:
        log_probabilities, state = _allowed(decoder, step, rows, may_end=True)
        cumulative = tf.cumsum(tf.nn.softmax(log_probabilities / temperature), axis=2)
        threshold = (1 - uniforms[:, :, step, None]) * cumulative[:, :, -1:]
        token = tf.searchsorted(cumulative, threshold)[:, :, 0]
        total = rows.total + tf.gather(log_probabilities, token, batch_dims=2)
        length = rows.length + tf.cast(~rows.ended, tf.int32)
        return step + 1, _Rows(rows.tokens, state, total, length, rows.ended).with_token(token)

    start = _start(decoder, tf.zeros(tf.shape(uniforms)[1]))
    return _loop(lambda _, rows: tf.reduce_any(rows.live()), advance, start).finished(penalty)


class _Rows(NamedTuple):
    """Sentences under way. Each field starts with the axes (batch, rows)."""

    tokens: tf.Tensor  # From the start marker on.
    state: tf.Tensor
    total: tf.Tensor  # Log-probability
    length: tf.Tensor
    ended: tf.Tensor

    def live(self) -> tf.Tensor:
        return ~self.ended & (self.total > IMPOSSIBLE)

    def with_token(self, token: tf.Tensor) -> "_Rows":
        tokens = tf.concat([self.tokens, token[:, :, None]], axis=2)
        return self._replace(tokens=tokens, ended=self.ended | (token == END))

    def finished(self, penalty: tf.Tensor) -> Sequences:
        scores = tf.where(self.ended, normalised(self.total, self.length, penalty), IMPOSSIBLE)
        words = self.tokens[:, :, 1:]
        return Sequences(
            tf.where((words != END) & (scores > IMPOSSIBLE)[..., None], words, PAD), scores
        )


def _start(decoder: Decoder, totals: tf.Tensor) -> _Rows:
    shape = [tf.shape(decoder.max_lengths)[0], tf.size(totals)]
    return _Rows(
        tokens=tf.fill([*shape, 1], START),
        state=tf.repeat(decoder.state[:, None], shape[1], axis=1),
        total=tf.broadcast_to(totals, shape),
        length=tf.zeros(shape, tf.int32),
        ended=tf.zeros(shape, tf.bool),
    )


def _loop(
    unfinished: Callable[[tf.Tensor, _Rows], tf.Tensor],
    advance: Callable[[tf.Tensor, _Rows], tuple[tf.Tensor, _Rows]],
    start: _Rows,
) -> _Rows:
    shapes = _Rows(*(tf.TensorShape([None, None, *field.shape[2:]]) for field in start))
    invariants = (tf.TensorShape([]), shapes._replace(tokens=tf.TensorShape([None] * 3)))
    return tf.while_loop(unfinished, advance, (tf.constant(0), start), invariants)[1]


def _allowed(
    decoder: Decoder, step: tf.Tensor, rows: _Rows, may_end: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The decoder's step, less the tokens that must not come next."""
    log_probabilities, state = decoder.next_token(rows.tokens[:, :, -1], rows.state)
    word = tf.range(tf.shape(log_probabilities)[2])
    may_go_on = (step < decoder.max_lengths)[:, None, None] & (word > max(PAD, UNKNOWN, START, END))
    ends = (word == END) & tf.reshape(may_end & (step > 0), [-1, 1])
    log_probabilities = tf.where(may_go_on | ends, log_probabilities, IMPOSSIBLE)
    # A sentence that has ended goes on with padding, which costs nothing.
    padding = tf.where(word == PAD, 0.0, IMPOSSIBLE)
    return tf.where(rows.ended[:, :, None], padding, log_probabilities), state


def _best(scores: tf.Tensor, constraint: Constraint | None) -> tuple[tf.Tensor, tf.Tensor]:
    """Each bank's best candidates of (batch, banks, width, words).

    Returns their scores and their indices `parent row * words + word`, both (batch, rows).
    """
    batch, banks, width, words = tf.unstack(tf.shape(scores))

    def top(candidates: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        count = tf.shape(candidates)[1]
        best, index = tf.math.top_k(tf.reshape(candidates, [batch, count, width * words]), width)
        return best, index + tf.range(count)[:, None] * width * words

    best, index = top(scores)
    if constraint is not None:
        # A bank takes its own beams' free choices, and the beams below that fill their next slot.
        bank = tf.range(banks)[:, None]
        is_free = (bank == banks - 1) | ((bank == 0) & ~constraint.anchored)
        rising = top(tf.where(constraint.slots[:, :, None], scores[:, :-1], IMPOSSIBLE))
        shift = [[0, 0], [1, 0], [0, 0]]
        own = tf.where(is_free, best, IMPOSSIBLE)
        best = tf.concat([own, tf.pad(rising[0], shift, constant_values=IMPOSSIBLE)], axis=2)
        index = tf.concat([index, tf.pad(rising[1], shift)], axis=2)
        best, chosen = tf.math.top_k(best, width)
        index = tf.gather(index, chosen, batch_dims=2)
    return tf.reshape(best, [batch, banks * width]), tf.reshape(index, [batch, banks * width])
