"""HBMP in PyTorch."""

import torch
from torch import Tensor, nn

from benchmarks.speed.torch_text import PAD, Batch, read


class HBMP(nn.Module):
    def __init__(self, words: int, width: int, units: int, hidden: int, packed: bool) -> None:
        super().__init__()
        self.packed = packed
        self.embedding = nn.Embedding(words, width)
        self.lstms = nn.ModuleList(nn.LSTM(width, units, bidirectional=True) for _ in range(3))
        self.head = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(4 * 6 * units, hidden),
            nn.LeakyReLU(),
            nn.Dropout(0.1),
            nn.Linear(hidden, hidden),
            nn.LeakyReLU(),
            nn.Linear(hidden, 3),
        )

    def encode(self, batch: Batch) -> Tensor:
        """(batch, 6 * units)"""
        x, state, pooled = self.embedding(batch.ids), None, []
        for lstm in self.lstms:
            outputs, state = read(lstm, x, batch.lengths, state, self.packed)
            if self.packed:
                outputs = outputs.masked_fill(batch.ids[:, :, None] == PAD, -torch.inf)
            pooled.append(outputs.amax(dim=0))
        return torch.cat(pooled, dim=1)

    def compare(self, u: Tensor, v: Tensor) -> Tensor:
        """(batch, labels) logits."""
        return self.head(torch.cat([u, v, (u - v).abs(), u * v], dim=1))

    def forward(self, premises: Batch, hypotheses: Batch) -> Tensor:
        return self.compare(self.encode(premises), self.encode(hypotheses))
