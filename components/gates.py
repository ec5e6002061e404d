"""What a model must reach on the dev pairs to be blessed."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from keras_nli.components.settings import GateSettings
from keras_nli.errors import InputError

Scores = Mapping[str, Any]


class Check(NamedTuple):
    passed: bool
    finding: str


class Measure(NamedTuple):
    name: str
    read: Callable[[Scores], float]
    of_generator: bool
    format: str = ".2%"


def _lowest_recall(scores: Scores) -> float:
    return min(label["recall"] for label in scores["labels"].values() if label["support"])


THRESHOLDS = {
    "min_accuracy": Measure("accuracy", lambda scores: scores["accuracy"], False),
    "min_recall": Measure("the lowest recall of a label", _lowest_recall, False),
    "min_ebr": Measure("EBR by majority", lambda scores: scores["scores"]["major"], True),
    "max_copy_rate": Measure("the copy rate", lambda scores: scores["copy_rate"], True),
    "max_perplexity": Measure("perplexity", lambda scores: scores["perplexity"], True, ".2f"),
}


def headline(scores: Scores) -> Measure:
    """The measure by which two models are compared."""
    return THRESHOLDS["min_accuracy" if "accuracy" in scores else "min_ebr"]


def check_applicable(gates: GateSettings, generator: bool) -> None:
    for gate, measure in THRESHOLDS.items():
        if getattr(gates, gate) is not None and measure.of_generator != generator:
            kind = "generator" if generator else "classifier"
            fitting = (g for g, other in THRESHOLDS.items() if other.of_generator == generator)
            raise InputError(
                f"gates.{gate} does not apply to a {kind}, whose gates are "
                f"{', '.join(fitting)} and max_drop."
            )


def check_thresholds(gates: GateSettings, split: str, scores: Scores) -> list[Check]:
    checks = []
    for gate, measure in THRESHOLDS.items():
        if (bound := getattr(gates, gate)) is None:
            continue
        value, is_floor = measure.read(scores), gate.startswith("min")
        passed = value >= bound if is_floor else value <= bound
        relation = "which meets" if passed else "below" if is_floor else "above"
        finding = (
            f"On {split}, {measure.name} is {value:{measure.format}}, "
            f"{relation} gates.{gate} of {bound:{measure.format}}."
        )
        checks.append(Check(passed, finding))
    return checks


def check_drop(allowed: float, split: str, scores: Scores, version: str, served: Scores) -> Check:
    measure = headline(scores)
    new, old = measure.read(scores), measure.read(served)
    passed = round(old - new, 9) <= allowed  # A drop of exactly the allowance passes.
    finding = (
        f"On {split}, {measure.name} is {new:.2%} against {old:.2%} for version {version}, "
        f"{'which meets' if passed else 'a larger drop than'} gates.max_drop of {allowed:.2%}."
    )
    return Check(passed, finding)
