"""Beam search and sampling over a next-token function, in TensorFlow ops so that they export.

Every premise has several rows, its beams or samples. No row depends on another premise's.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import tensorflow as tf

from keras_nli.text.vocabulary import END, PAD, START, UNKNOWN

IMPOSSIBLE = float("-inf")
FIRST_WORD = max(PAD, UNKNOWN, START, END) + 1
_MARKERS = [PAD, END]

_Selection = Callable[[tf.Tensor], tf.Tensor]


class Decoder(NamedTuple):
    """A model, as a search sees it."""

    # From the last tokens (batch, rows) and the states (batch, rows, ...), to log-probabilities
    # (batch, rows, words) and the new states.
    next_token: Callable[[tf.Tensor, tf.Tensor], tuple[tf.Tensor, tf.Tensor]]
    state: tf.Tensor  # (batch, ...) before the first token
    max_lengths: tf.Tensor  # (batch,) tokens, not counting the end marker
    # Whether a row's state tells which premise it belongs to. If so, a step leaves out the
    # premises that are done.
    knows_premise: bool = False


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
        pick, spread = _unfinished_premises(decoder, beams)
        log_probabilities, state = decoder.next_token(
            pick(beams.tokens[:, :, -1]), pick(beams.state)
        )
        slots = None if constraint is None else pick(constraint.slots)
        options, tokens = map(spread, _shortlist(log_probabilities, width, slots))
        options = _allowed(options, tokens, step, decoder.max_lengths, beams.ended, in_last_bank)
        totals = beams.total[:, :, None] + options  # (batch, rows, options)
        lengths = beams.length + tf.cast(~beams.ended, tf.int32)
        scores = normalised(totals, lengths[:, :, None], penalty)
        count = tf.shape(scores)[2]
        scores, choice = _best(tf.reshape(scores, [batch, banks, width, count]), constraint)

        def inherit(values: tf.Tensor) -> tf.Tensor:
            return tf.gather(values, choice // count, batch_dims=1)

        total, token = (
            tf.gather(tf.reshape(values, [batch, rows * count]), choice, batch_dims=1)
            for values in (totals, tokens)
        )
        total = tf.where(scores > IMPOSSIBLE, total, IMPOSSIBLE)
        parents = _Rows(
            inherit(beams.tokens),
            inherit(spread(state)),
            total,
            inherit(lengths),
            inherit(beams.ended),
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
        pick, spread = _unfinished_premises(decoder, rows)
        log_probabilities, state = decoder.next_token(pick(rows.tokens[:, :, -1]), pick(rows.state))
        words = tf.range(tf.shape(log_probabilities)[2])
        limits = pick(decoder.max_lengths)
        log_probabilities = _allowed(log_probabilities, words, step, limits, pick(rows.ended), True)
        cumulative = tf.cumsum(tf.nn.softmax(log_probabilities / temperature), axis=2)
        threshold = (1 - pick(uniforms[:, :, step, None])) * cumulative[:, :, -1:]
        token = tf.searchsorted(cumulative, threshold)[:, :, 0]
        gain = spread(tf.gather(log_probabilities, token, batch_dims=2))
        total = rows.total + tf.where(rows.ended, 0.0, gain)
        length = rows.length + tf.cast(~rows.ended, tf.int32)
        rows = _Rows(rows.tokens, spread(state), total, length, rows.ended)
        return step + 1, rows.with_token(tf.where(rows.ended, PAD, spread(token)))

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


def _unfinished_premises(decoder: Decoder, rows: _Rows) -> tuple[_Selection, _Selection]:
    """One function that picks them from a batch, and one that spreads them over it again.

    The others then hold a neighbour's values, which do not count, as none of their rows is live.
    """
    if not decoder.knows_premise:
        return tf.identity, tf.identity
    unfinished = tf.reduce_any(rows.live(), axis=1)
    places = tf.maximum(tf.cumsum(tf.cast(unfinished, tf.int32)) - 1, 0)
    return partial(tf.boolean_mask, mask=unfinished), partial(tf.gather, indices=places)


def _shortlist(
    log_probabilities: tf.Tensor, width: tf.Tensor, slots: tf.Tensor | None
) -> tuple[tf.Tensor, tf.Tensor]:
    """The log-probabilities and tokens (batch, rows, options) that a row could be chosen with.

    They are padding, the end marker and the `width` likeliest words; with `slots`, then as many
    of those that fill the row's next slot. The rest of a step need not look at the vocabulary.
    """
    batch, rows, size = tf.unstack(tf.shape(log_probabilities))
    words = [log_probabilities[:, :, FIRST_WORD:]]
    if slots is not None:
        # The last bank has no slot left to fill.
        fills = tf.pad(slots[:, :, FIRST_WORD:size], [[0, 0], [0, 1], [0, 0]])
        words.append(tf.where(tf.repeat(fills, width, axis=1), words[0], IMPOSSIBLE))
    best = [tf.math.top_k(each, tf.minimum(width, size - FIRST_WORD)) for each in words]
    options = [tf.gather(log_probabilities, _MARKERS, axis=2), *(top.values for top in best)]
    markers = tf.broadcast_to(_MARKERS, [batch, rows, len(_MARKERS)])
    tokens = [markers, *(top.indices + FIRST_WORD for top in best)]
    return tf.concat(options, axis=2), tf.concat(tokens, axis=2)


def _allowed(
    log_probabilities: tf.Tensor,
    tokens: tf.Tensor,
    step: tf.Tensor,
    max_lengths: tf.Tensor,
    ended: tf.Tensor,
    may_end: tf.Tensor,
) -> tf.Tensor:
    """The log-probabilities (batch, rows, options) of `tokens`, less those that must not come."""
    may_go_on = (step < max_lengths)[:, None, None] & (tokens >= FIRST_WORD)
    ends = (tokens == END) & tf.reshape(may_end & (step > 0), [-1, 1])
    log_probabilities = tf.where(may_go_on | ends, log_probabilities, IMPOSSIBLE)
    # A sentence that has ended goes on with padding, which costs nothing.
    padding = tf.where(tokens == PAD, 0.0, IMPOSSIBLE)
    return tf.where(ended[:, :, None], padding, log_probabilities)


def _best(scores: tf.Tensor, constraint: Constraint | None) -> tuple[tf.Tensor, tf.Tensor]:
    """Each bank's best of the shortlists' scores (batch, banks, width, options).

    Returns their scores and their indices `parent row * options + option`, both (batch, rows).
    """
    batch, banks, width, options = tf.unstack(tf.shape(scores))

    def top(candidates: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        count = tf.shape(candidates)[1]
        best, index = tf.math.top_k(tf.reshape(candidates, [batch, count, width * options]), width)
        return best, index + tf.range(count)[:, None] * width * options

    if constraint is None:
        best, index = top(scores)
    else:
        # A bank takes its own beams' free choices, and the beams below that fill their next slot.
        fills_slot = tf.range(options) >= (options + len(_MARKERS)) // 2
        best, index = top(tf.where(fills_slot, IMPOSSIBLE, scores))
        rising = top(tf.where(fills_slot, scores[:, :-1], IMPOSSIBLE))
        bank = tf.range(banks)[:, None]
        is_free = (bank == banks - 1) | ((bank == 0) & ~constraint.anchored)
        shift = [[0, 0], [1, 0], [0, 0]]
        own = tf.where(is_free, best, IMPOSSIBLE)
        best = tf.concat([own, tf.pad(rising[0], shift, constant_values=IMPOSSIBLE)], axis=2)
        index = tf.concat([index, tf.pad(rising[1], shift)], axis=2)
        best, chosen = tf.math.top_k(best, width)
        index = tf.gather(index, chosen, batch_dims=2)
    return tf.reshape(best, [batch, banks * width]), tf.reshape(index, [batch, banks * width])
