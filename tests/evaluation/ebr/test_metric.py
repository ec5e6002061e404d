import json
from types import SimpleNamespace

import pytest

from keras_nli.data.pairs import Pair
from keras_nli.errors import InputError
from keras_nli.evaluation.ebr import ebr, metric
from keras_nli.evaluation.ebr.panel import Panel

PREMISE = "A dog chases a ball."
PAIRS = [
    Pair(PREMISE, "a dog chases a ball"),
    Pair(PREMISE, "Cats sleep."),
    Pair(PREMISE, "cats  sleep!"),
    Pair(PREMISE, " ."),
]
CLASSIC = ("biutee", "edit", "tie", "major")


def judge(name, answer):
    return SimpleNamespace(name=name, accepts=lambda pairs: [answer(pair) for pair in pairs])


def test_result_by_hand():
    result = ebr(iter(PAIRS), wordnet=None)
    assert result == json.loads(json.dumps(result))
    assert result["pairs"] == 4
    assert result["scores"] == dict.fromkeys(CLASSIC, 1 / 4)
    assert result["intervals"]["major"] == pytest.approx([0.0456, 0.6994], abs=1e-4)
    assert result["copy_rate"] == result["empty_rate"] == 1 / 4
    assert result["mean_length"] == 9 / 4
    assert result["distinct_rate"] == 2 / 4
    assert result["new_word_rate"] == 4 / 9
    assert result["wordnet"] is None
    assert "new implementations" in result["note"]
    [(name, baseline)] = result["baselines"].items()
    assert name == "premise"
    assert baseline["scores"] == dict.fromkeys(CLASSIC, 1)
    assert (baseline["copy_rate"], baseline["new_word_rate"]) == (1, 0)


def test_nothing_but_empty_hypotheses_scores_zero():
    result = ebr([Pair(PREMISE, "")], wordnet=None)
    assert result["scores"] == dict.fromkeys(CLASSIC, 0)
    assert result["new_word_rate"] == result["mean_length"] == 0


def test_wordnet_is_used_and_named(tiny_wordnet):
    pairs = [Pair("Big mice ran.", "A large mouse runs.")]
    result = ebr(pairs, wordnet=tiny_wordnet)
    assert (result["wordnet"], result["scores"]["major"]) == (str(tiny_wordnet), 1)
    assert ebr(pairs, wordnet=None)["scores"]["major"] == 0


@pytest.mark.parametrize(
    ("labels", "count", "score"),
    [(["entailment", None, "contradiction"], 1, 1), ([None, None, None], 3, 1 / 3)],
)
def test_references_are_the_entailed_pairs_unless_there_are_no_labels(labels, count, score):
    references = map(Pair, [PREMISE] * 3, ["A dog chases.", "Pets play.", "Cats sleep."], labels)
    baseline = ebr(PAIRS, references=references, wordnet=None)["baselines"]["references"]
    assert (baseline["pairs"], baseline["scores"]["major"]) == (count, score)


def test_many_references_are_sampled_by_the_seed(monkeypatch):
    monkeypatch.setattr(metric, "MOST_REFERENCES", 3)
    references = [Pair(PREMISE, "dog " * 2**power) for power in range(8)]
    first, again, other = (
        ebr(PAIRS, references=references, wordnet=None, seed=seed)["baselines"]["references"]
        for seed in (0, 0, 1)
    )
    assert first["pairs"] == 3
    assert first == again != other


def test_added_judges_neither_vote_nor_pass_an_empty_hypothesis():
    lenient = [judge(name, lambda pair: True) for name in "abcd"]
    scores = ebr(PAIRS, judges=lenient, wordnet=None)["scores"]
    assert scores == dict.fromkeys(CLASSIC, 1 / 4) | dict.fromkeys("abcd", 3 / 4)


def test_the_majority_needs_two_votes():
    voters = [judge(name, lambda pair, name=name: name in pair.hypothesis) for name in "xyz"]
    pairs = [Pair("", votes) for votes in ("none", "x", "z", "xy", "yz", "xyz")]
    assert Panel(voters).verdicts(pairs)["major"].tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": []}, "no pairs"),
        ({"references": [Pair("a", "b", "neutral")]}, "no pair that is labelled entailment"),
        ({"wordnet": True}, "a folder, 'auto' or None"),
        ({"judges": [len]}, "is not a judge"),
        ({"judges": [judge("major", bool)]}, "'major' is taken"),
        ({"judges": [judge("mine", bool), judge("mine", bool)]}, "'mine' is taken"),
        ({"judges": [judge("mine", lambda pair: 0.2)]}, "one boolean for each of 3 pairs"),
        ({"judges": [judge("mine", lambda pair: "neutral")]}, "one boolean"),
        ({"judges": [SimpleNamespace(name="mine", accepts=lambda pairs: [True])]}, "one boolean"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        ebr(**{"pairs": PAIRS, "wordnet": None} | arguments)
