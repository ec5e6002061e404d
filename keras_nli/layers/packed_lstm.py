"""An LSTM's time loop over packed tokens, with its gradient written out.

Packed tokens are time-major with no padding: step 0 of every sentence, then step 1 of those that
have one, and so on. Sentences are sorted longest first, so the rows of a step are always the
first `live[step]` rows of the step before.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf


class Schedule(NamedTuple):
    """Where each step and each sentence's end lie among the packed tokens."""

    live: tf.Tensor  # (steps,) sentences that reach each step
    starts: tf.Tensor  # (steps,) the first token of each step
    ends: tf.Tensor  # (sentences,) the last token of each sentence


class _Activations(NamedTuple):
    """What the backward pass needs of one step. Each is (live, units)."""

    previous_hidden: tf.Tensor
    previous_cell: tf.Tensor
    input_gate: tf.Tensor
    forget_gate: tf.Tensor
    candidate: tf.Tensor
    output_gate: tf.Tensor
    squashed_cell: tf.Tensor


def packed_lstm(
    projections: tf.Tensor,
    index: tf.Tensor,
    recurrent_kernel: tf.Tensor,
    state: tuple[tf.Tensor, tf.Tensor],
    schedule: Schedule,
    training: bool,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the hidden states (tokens, units) and the final cell states (sentences, units).

    Args:
        projections: (distinct, 4 * units) `x @ kernel + bias` of each distinct input.
        index: (tokens,) the row of `projections` that each packed token reads.
        recurrent_kernel: (units, 4 * units), gates in Keras's order.
        state: Initial hidden and cell states, each (sentences, units).
        schedule: The layout of the packed tokens.
        training: Whether to keep activations for the fast gradient. Without them the result is
            the same, and TensorFlow's own, slower gradient applies.
    """
    if not training:
        return _forward(projections, recurrent_kernel, *state, index, schedule, keep=False)[:2]

    @tf.custom_gradient
    def run(
        projections: tf.Tensor, kernel: tf.Tensor, hidden: tf.Tensor, cell: tf.Tensor
    ) -> tuple[tuple[tf.Tensor, tf.Tensor], Callable[..., tuple[tf.Tensor, ...]]]:
        outputs, final_cell, history = _forward(
            projections, kernel, hidden, cell, index, schedule, keep=True
        )

        def gradient(d_outputs: tf.Tensor, d_final_cell: tf.Tensor) -> tuple[tf.Tensor, ...]:
            d_gates, d_hidden, d_cell = _backward(
                d_outputs, d_final_cell, kernel, history, schedule
            )
            # One large product here, in place of a small one at every step.
            previous_hidden = _Activations(*history).previous_hidden.concat()
            d_kernel = tf.matmul(previous_hidden, d_gates, transpose_a=True)
            d_projections = tf.math.unsorted_segment_sum(d_gates, index, tf.shape(projections)[0])
            return d_projections, d_kernel, d_hidden, d_cell

        return (outputs, final_cell), gradient

    return run(projections, recurrent_kernel, *state)


def _forward(
    projections: tf.Tensor,
    kernel: tf.Tensor,
    hidden: tf.Tensor,
    cell: tf.Tensor,
    index: tf.Tensor,
    schedule: Schedule,
    keep: bool,
) -> tuple[tf.Tensor, tf.Tensor, list[tf.TensorArray]]:
    units, steps = kernel.shape[0], tf.size(schedule.live)

    def advance(
        step: tf.Tensor, hiddens: tf.TensorArray, cells: tf.TensorArray, *history: tf.TensorArray
    ) -> list[Any]:
        start, live = schedule.starts[step], schedule.live[step]
        hidden, cell = hiddens.read(step)[:live], cells.read(step)[:live]
        gates = tf.gather(projections, index[start : start + live]) + hidden @ kernel
        i, f, g, o = tf.split(gates, 4, axis=1)
        i, f, g, o = tf.sigmoid(i), tf.sigmoid(f), tf.tanh(g), tf.sigmoid(o)
        new_cell = f * cell + i * g
        squashed = tf.tanh(new_cell)
        kept = _Activations(hidden, cell, i, f, g, o, squashed) if keep else ()
        return [
            step + 1,
            hiddens.write(step + 1, o * squashed),
            cells.write(step + 1, new_cell),
            *(array.write(step, value) for array, value in zip(history, kept, strict=True)),
        ]

    states = [_array(steps + 1, units, kernel.dtype).write(0, state) for state in (hidden, cell)]
    history = [_array(steps, units, kernel.dtype) for _ in _Activations._fields if keep]
    _, hiddens, cells, *history = tf.while_loop(
        lambda step, *_: step < steps, advance, [0, *states, *history]
    )
    initial = schedule.live[0]  # The rows that the initial states take up.
    return hiddens.concat()[initial:], tf.gather(cells.concat(), initial + schedule.ends), history


def _backward(
    d_outputs: tf.Tensor,
    d_final_cell: tf.Tensor,
    kernel: tf.Tensor,
    history: list[tf.TensorArray],
    schedule: Schedule,
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Gradients of the gates (tokens, 4 * units) and of the two initial states."""
    units, steps = kernel.shape[0], tf.size(schedule.live)
    d_outputs, d_final_cell = tf.convert_to_tensor(d_outputs), tf.convert_to_tensor(d_final_cell)

    def retreat(
        step: tf.Tensor, d_gates: tf.TensorArray, d_hiddens: tf.TensorArray, d_cells: tf.TensorArray
    ) -> list[Any]:
        start, live = schedule.starts[step], schedule.live[step]
        _, cell, i, f, g, o, squashed = (array.read(step) for array in history)
        d_hidden, d_cell = d_hiddens.read(step + 1), d_cells.read(step + 1)
        # Sentences that end at this step join the ones that came back from later steps.
        continuing = tf.shape(d_hidden)[0]
        d_hidden = tf.pad(d_hidden, [[0, live - continuing], [0, 0]])
        d_hidden += d_outputs[start : start + live]
        d_cell = tf.concat([d_cell, d_final_cell[continuing:live]], axis=0)
        d_cell += _through_tanh(squashed, d_hidden * o)
        d_step = tf.concat(
            [
                _through_sigmoid(i, d_cell * g),
                _through_sigmoid(f, d_cell * cell),
                _through_tanh(g, d_cell * i),
                _through_sigmoid(o, d_hidden * squashed),
            ],
            axis=1,
        )
        return [
            step - 1,
            d_gates.write(step, d_step),
            d_hiddens.write(step, tf.matmul(d_step, kernel, transpose_b=True)),
            d_cells.write(step, d_cell * f),
        ]

    nothing = tf.zeros([0, units], kernel.dtype)
    d_states = [_array(steps + 1, units, kernel.dtype).write(steps, nothing) for _ in range(2)]
    _, d_gates, d_hiddens, d_cells = tf.while_loop(
        lambda step, *_: step >= 0,
        retreat,
        [steps - 1, _array(steps, 4 * units, kernel.dtype), *d_states],
    )
    return d_gates.concat(), d_hiddens.read(0), d_cells.read(0)


def _array(size: tf.Tensor, width: int, dtype: tf.DType) -> tf.TensorArray:
    """Matrices of any number of rows.

    The states live in these too. As plain loop variables, the graph optimiser would take the
    batch size that they have outside the loop to hold at every step.
    """
    return tf.TensorArray(
        dtype, size, element_shape=[None, width], infer_shape=False, clear_after_read=False
    )


def _through_sigmoid(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.SigmoidGrad(y=output, dy=gradient)


def _through_tanh(output: tf.Tensor, gradient: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.TanhGrad(y=output, dy=gradient)
