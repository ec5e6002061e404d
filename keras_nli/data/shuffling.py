"""Shuffles more rows than memory would hold."""

import json
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np


def shuffled(rows: Iterable[Any], random: np.random.Generator) -> Iterator[Any]:
    """Every order is equally likely. The rows wait on disk as JSON, and cost 8 bytes of memory."""
    starts = array("q")
    with tempfile.TemporaryFile(buffering=1024) as waiting:
        end = 0
        for row in rows:
            starts.append(end)
            end += waiting.write(f"{json.dumps(row)}\n".encode())
        random.shuffle(np.frombuffer(starts, np.int64))
        for start in starts:
            waiting.seek(start)
            yield json.loads(waiting.readline())
