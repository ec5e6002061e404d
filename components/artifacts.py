"""What steps hand to each other. An artifact is a folder that never changes once written."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from keras_nli.data.labels import order_labels
from keras_nli.data.pairs import Pair
from keras_nli.formats import MODEL_FILE

if TYPE_CHECKING:
    from keras_nli.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Artifact:
    path: Path

    def _json(self, name: str) -> Any:
        return json.loads((self.path / name).read_text(encoding="utf-8"))


@dataclass(frozen=True)
class StoredPairs:
    """Streams the pairs of some of the files of `Examples`, as often as it is iterated."""

    files: tuple[Path, ...]

    def __iter__(self) -> Iterator[Pair]:
        # These were cleaned on the way in, and the general reader would interpret them again.
        for file in self.files:
            with file.open("rb") as lines:
                yield from (Pair(**json.loads(line)) for line in lines)


class Examples(Artifact):
    """Labelled pairs, split by split. Each split has a role: train, dev or test."""

    @property
    def splits(self) -> dict[str, dict[str, Any]]:
        return self._json("splits.json")

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of the training and dev pairs."""
        used = (split for split in self.splits.values() if split["role"] != "test")
        return order_labels(label for split in used for label in split["labels"])

    def split(self, name: str) -> StoredPairs:
        return StoredPairs((self.path / self.splits[name]["file"],))

    def pairs(self, role: str) -> StoredPairs:
        """All the splits of a role, joined."""
        chosen = (split for split in self.splits.values() if split["role"] == role)
        return StoredPairs(tuple(self.path / split["file"] for split in chosen))


class Statistics(Artifact):
    @property
    def description(self) -> dict[str, Any]:
        return self._json("statistics.json")


class Vocabulary(Artifact):
    """A tokenizer, and the vectors that the embeddings start from."""

    def tokenizer(self) -> "Tokenizer":
        from keras_nli.text.tokenizer import Tokenizer

        return Tokenizer.from_config(self._json("tokenizer.json"))

    def embeddings(self) -> np.ndarray:
        return np.load(self.path / "embeddings.npy", allow_pickle=False)


class Model(Artifact):
    @property
    def file(self) -> Path:
        return self.path / MODEL_FILE

    @property
    def history(self) -> dict[str, list[float]]:
        """Each metric, epoch by epoch."""
        return self._json("history.json")

    def load(self) -> Any:
        from keras_nli.models.loading import load

        return load(self.file)


class Evaluation(Artifact):
    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """The scores of each dev and test split."""
        return self._json("metrics.json")


class PushedModel(Artifact):
    @property
    def export(self) -> Path:
        """The folder of the published version."""
        return Path(self._json("push.json")["export"])
