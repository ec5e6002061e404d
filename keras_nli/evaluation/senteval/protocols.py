"""How much searching is done. Everything else is the same under every protocol."""

from dataclasses import dataclass

from keras_nli.evaluation.senteval.network import Network


@dataclass(frozen=True)
class Protocol:
    # Whether each fold of the nested scheme cross-validates its L2 strength. If not, the rows
    # withheld for early stopping choose it.
    inner_folds: bool
    probes: tuple[Network, ...]  # What a probing task chooses from, on dev.


PROTOCOLS = {
    "paper": Protocol(
        inner_folds=True,
        probes=tuple(Network(units, rate) for units in (50, 100, 200) for rate in (0.0, 0.1, 0.2)),
    ),
    "quick": Protocol(inner_folds=False, probes=(Network(),)),
}
