"""The residual LSTM generator in PyTorch, with greedy and beam decoding."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from benchmarks.speed.torch_text import END, PAD, START, UNKNOWN, Batch, State, read

EXTRA_LENGTH, MAX_LENGTH = 12, 64  # Tokens, as in our own search


class Memory(NamedTuple):
    values: Tensor  # (batch, tokens, units)
    keys: Tensor  # (batch, tokens, units)
    padding: Tensor  # (batch, 1, tokens)


class ResLSTM(nn.Module):
    def __init__(self, words: int, units: int, packed: bool) -> None:
        super().__init__()
        self.packed = packed
        self.embedding = nn.Embedding(words, units)
        self.encoder = nn.ModuleList(nn.LSTM(units, units) for _ in range(2))
        self.decoder = nn.ModuleList(nn.LSTM(units, units) for _ in range(2))
        self.dropout = nn.Dropout(0.5)
        self.keys = nn.Linear(units, units)
        self.query = nn.Linear(units, units, bias=False)
        self.vector = nn.Linear(units, 1, bias=False)
        self.combine = nn.Linear(2 * units, units)
        self.logits = nn.Linear(units, words)

    def forward(self, premises: Batch, hypotheses: Batch) -> Tensor:
        """(batch, tokens, words) logits."""
        memory, states = self.encode(premises)
        queries, _ = self.decode(hypotheses.ids, states)
        return self.read_out(queries.transpose(0, 1), memory)

    def encode(self, premises: Batch) -> tuple[Memory, list[State]]:
        x = self.embedding(premises.ids)
        y, first = read(self.encoder[0], x, premises.lengths, None, self.packed)
        y, second = read(self.encoder[1], self.dropout(y) + x, premises.lengths, None, self.packed)
        values = self.dropout(y).transpose(0, 1).contiguous()
        return Memory(values, self.keys(values), (premises.ids.T == PAD)[:, None]), [first, second]

    def decode(self, ids: Tensor, states: list[State]) -> tuple[Tensor, list[State]]:
        """(tokens, rows, units). Padding comes last, so it changes no real token's output."""
        x = self.embedding(ids)
        y, first = self.decoder[0](x, states[0])
        y, second = self.decoder[1](self.dropout(y) + x, states[1])
        return self.dropout(y), [first, second]

    def read_out(self, queries: Tensor, memory: Memory) -> Tensor:
        """From (batch, queries, units) to logits (batch, queries, words)."""
        features = torch.tanh(self.query(queries)[:, :, None] + memory.keys[:, None])
        weights = self.vector(features)[..., 0].masked_fill(memory.padding, -torch.inf).softmax(-1)
        joined = torch.cat([queries, weights @ memory.values], dim=-1)
        return self.logits(torch.tanh(self.combine(joined)))

    def greedy(self, premises: Batch) -> Tensor:
        """(batch, steps) ids, with padding after the end marker."""
        memory, states = self.encode(premises)
        token = torch.full_like(premises.ids[0], START)[:, None]
        ended, said = torch.zeros_like(token, dtype=torch.bool), []
        while not ended.all():
            scores, states = self._step(token, states, memory, premises, len(said))
            token = scores.argmax(dim=2).masked_fill(ended, PAD)
            ended = ended | (token == END)
            said.append(token)
        return torch.cat(said, dim=1)

    def beam(self, premises: Batch, width: int) -> Tensor:
        """As `greedy`, for the best of `width` beams under Wu et al.'s length penalty."""
        memory, states = self.encode(premises)
        states = [tuple(part.repeat_interleave(width, 1) for part in state) for state in states]
        said = torch.full_like(premises.ids[0], START)[:, None, None].expand(-1, width, 1)
        ended = torch.zeros_like(said[:, :, 0], dtype=torch.bool)
        length, total = torch.zeros((2, *ended.shape), device=said.device)
        total[:, 1:] = -torch.inf
        row = torch.arange(len(said), device=said.device)[:, None]
        while not ended.all():
            scores, states = self._step(said[:, :, -1], states, memory, premises, said.shape[2] - 1)
            scores[ended] = -torch.inf
            scores[:, :, PAD].masked_fill_(ended, 0)
            scores += total[:, :, None]
            length = length + ~ended
            choice = (scores / ((5 + length[:, :, None]) / 6)).flatten(1).topk(width).indices
            parent, token = choice // scores.shape[2], choice % scores.shape[2]
            total, length = scores.flatten(1)[row, choice], length[row, parent]
            ended = ended[row, parent] | (token == END)
            said = torch.cat([said[row, parent], token[:, :, None]], dim=2)
            flat = (row * width + parent).flatten()
            states = [tuple(part[:, flat] for part in state) for state in states]
        return said[:, 0, 1:]

    def _step(
        self, tokens: Tensor, states: list[State], memory: Memory, premises: Batch, step: int
    ) -> tuple[Tensor, list[State]]:
        """Log-probabilities (batch, rows, words) of the tokens that may follow (batch, rows)."""
        queries, states = self.decode(tokens.reshape(1, -1), states)
        scores = self.read_out(queries.view(*tokens.shape, -1), memory).log_softmax(dim=2)
        scores[:, :, [PAD, UNKNOWN, START] if step else [PAD, UNKNOWN, START, END]] = -torch.inf
        full = (premises.lengths + EXTRA_LENGTH).clamp(max=MAX_LENGTH) <= step
        scores[full, :, END + 1 :] = -torch.inf
        return scores, states
