import pytest

from keras_nli import InputError, InputWarning, Pair, evaluate
from tests.evaluation.fakes import C, E, N, Scripted

CUES = {E: "outdoors", N: "tall", C: "nobody"}
TRAINING = [Pair(f"Scene {n}.", cue, label) for label, cue in CUES.items() for n in range(10)]
FOOLED_BY_NOBODY = Scripted(lambda hypothesis: C if hypothesis == "nobody" else E)


def test_the_baseline_finds_the_cues_and_splits_easy_pairs_from_hard():
    pairs = [Pair("New.", cue, label) for label, cue in CUES.items()] + [Pair("New.", "nobody", E)]
    scores = evaluate(FOOLED_BY_NOBODY, iter(pairs), hypothesis_only=TRAINING)
    assert scores["hypothesis_only"]["accuracy"] == 3 / 4
    easy, hard = scores["slices"]["hypothesis_only"].values()
    assert (easy["pairs"], easy["accuracy"], hard["pairs"], hard["accuracy"]) == (3, 2 / 3, 1, 0)


def test_the_baseline_is_never_fitted_on_scored_pairs():
    pairs = [Pair(f"New {n}.", "outdoors", C) for n in range(50)]
    leaked = [Pair(pair.premise.upper(), pair.hypothesis, pair.label) for pair in pairs]
    with pytest.warns(InputWarning, match="leaves out 50"):
        scores = evaluate(FOOLED_BY_NOBODY, pairs, hypothesis_only=TRAINING + leaked)
    assert scores["hypothesis_only"]["training_pairs"] == 30
    assert scores["hypothesis_only"]["accuracy"] == 0
    with pytest.warns(InputWarning), pytest.raises(InputError, match="other than the pairs"):
        evaluate(FOOLED_BY_NOBODY, TRAINING, hypothesis_only=TRAINING)


def test_the_baseline_answers_the_same_question_as_the_model():
    pairs = [Pair("New.", cue, label) for label, cue in CUES.items()]
    two_way = Scripted(lambda _: E, labels=(E, N))
    assert evaluate(two_way, pairs, hypothesis_only=TRAINING)["hypothesis_only"]["accuracy"] == 1
    with pytest.raises(InputError, match="training pairs have the labels entailment, neutral,"):
        evaluate(FOOLED_BY_NOBODY, pairs, hypothesis_only=TRAINING[:20])


def test_a_two_way_baseline_is_refused_where_the_model_had_to_name_contradictions():
    pairs = [Pair("New.", "outdoors", E), Pair("New.", "tall", C)]
    with pytest.raises(InputError, match="the scored pairs have contradiction, entailment"):
        evaluate(FOOLED_BY_NOBODY, pairs, hypothesis_only=TRAINING[:20])
