"""The two-layer LSTM that serves as a generator's encoder and as its decoder."""

from typing import Any

import keras
from keras import ops

from keras_nli.layers.lstm.layout import LSTMPath, Tensor, make_lstm
from keras_nli.layers.lstm.select import make_batch, resolve_path

LAYERS = 2


@keras.saving.register_keras_serializable("keras_nli")
class LSTMStack(keras.layers.Layer):
    """Two LSTMs with dropout after each. If `residual`, the second reads `LSTM₁(x) + x`.

    Takes embeddings (batch, tokens, units), their token ids (batch, tokens) and perhaps a state.
    Returns the outputs (batch, tokens, directions * units) and the final state. A state is
    (batch, layers, 2, units): hidden, then cell. The two directions' final states are added, so
    that a one-way decoder can start from them. With `in_context`, equal ids need not have equal
    embeddings.
    """

    def __init__(
        self,
        units: int,
        dropout: float,
        residual: bool = False,
        bidirectional: bool = False,
        lstm_path: LSTMPath = "auto",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        resolve_path(lstm_path)
        self.units = units
        self.residual = residual
        self.directions = 2 if bidirectional else 1
        self.lstm_path = lstm_path
        self.supports_jit = False  # XLA runs neither cuDNN's kernel nor the packed loop.
        self.dropout = keras.layers.Dropout(dropout, dtype=self.dtype_policy)
        self.lstms = [
            [
                make_lstm(units, backwards=bool(direction), dtype=self.dtype_policy)
                for direction in range(self.directions)
            ]
            for _ in range(LAYERS)
        ]

    def build(self, embeddings_shape: tuple[int | None, ...]) -> None:
        widths = (embeddings_shape[-1], self.directions * self.units)
        for lstms, width in zip(self.lstms, widths, strict=True):
            for lstm in lstms:
                lstm.build((None, None, width))

    def call(
        self,
        embeddings: Tensor,
        token_ids: Tensor,
        state: Tensor | None = None,
        training: bool | None = None,
        in_context: bool = False,
    ) -> tuple[Tensor, Tensor]:
        batch = make_batch(token_ids, self.lstm_path, training)
        x, final_states = embeddings, []
        for layer, lstms in enumerate(self.lstms):
            inputs = batch.tokens(x) if layer or in_context else batch.words(x)
            initial = None if state is None else (state[:, layer, 0], state[:, layer, 1])
            runs = [batch.run(lstm, inputs, initial) for lstm in lstms]
            outputs = ops.concatenate([batch.padded(outputs) for outputs, _ in runs], axis=-1)
            x = self._shortcut(layer, self.dropout(outputs, training=training), x)
            final_states.append(sum(ops.stack(final, axis=1) for _, final in runs))
        return x, ops.stack(final_states, axis=1)

    def step(self, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """One token of a one-way stack: (rows, units) and a state, to the same."""
        new_states = []
        for layer, (lstm,) in enumerate(self.lstms):
            output, new_state = lstm.cell(x, [state[:, layer, 0], state[:, layer, 1]])
            x = self._shortcut(layer, output, x)
            new_states.append(ops.stack(new_state, axis=1))
        return x, ops.stack(new_states, axis=1)

    def _shortcut(self, layer: int, outputs: Tensor, inputs: Tensor) -> Tensor:
        # The paper's equations 1 and 2 have no shortcut around the last layer.
        return outputs + inputs if self.residual and layer < LAYERS - 1 else outputs

    def compute_output_shape(self, embeddings_shape: tuple[int | None, ...]) -> tuple[Any, Any]:
        rows, tokens, _ = embeddings_shape
        return (rows, tokens, self.directions * self.units), (rows, LAYERS, 2, self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "units": self.units,
            "dropout": self.dropout.rate,
            "residual": self.residual,
            "bidirectional": self.directions == 2,
            "lstm_path": self.lstm_path,
        }
