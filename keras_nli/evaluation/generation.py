"""Perplexity and EBR of a generator."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from keras_nli.data.pairs import Pair
from keras_nli.evaluation.ebr import ebr
from keras_nli.evaluation.ebr.metric import entailed_references

if TYPE_CHECKING:
    from keras_nli.models import EntailmentGenerator


def evaluate_generator(model: "EntailmentGenerator", pairs: Iterable[Pair]) -> dict[str, Any]:
    """EBR of the greedy hypothesis for each entailment pair's premise, and their perplexity."""
    references = entailed_references(pairs, seed=0)
    outputs = greedy_pairs(model, references)
    scorer = model.clone()  # Compiling the caller's model would reset its optimiser.
    scorer.compile()
    fit = scorer.evaluate(scorer.dataset(references, shuffle=False), return_dict=True, verbose=0)
    return ebr(outputs, references=references) | {"perplexity": float(fit["perplexity"])}


def greedy_pairs(model: "EntailmentGenerator", pairs: Iterable[Pair]) -> list[Pair]:
    """Each pair's premise with the model's hypothesis, or with an empty one if it has none."""
    premises = [pair.premise for pair in pairs]
    generated = zip(premises, model.generate(premises), strict=True)
    return [Pair(premise, found[0].text if found else "") for premise, found in generated]
