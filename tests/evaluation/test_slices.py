import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from keras_nli import InputError, InputWarning, Pair, evaluate, read_pairs
from tests.evaluation.fakes import LABELS, C, E, N, Scripted, answered

A_LABEL = st.sampled_from(LABELS)
ALWAYS_CONTRADICTS = Scripted(lambda _: C)


@given(st.lists(st.tuples(A_LABEL, A_LABEL, st.sampled_from(["a", "b", None])), min_size=1))
def test_a_slice_scores_as_its_rows_do_in_scikit_learn(rows):
    pairs = [answered(gold, predicted, genre=genre) for gold, predicted, genre in rows]
    slices = evaluate(Scripted(), pairs, by=["genre"], fold=False)["slices"]
    assert all(sum(s["pairs"] for s in found.values()) == len(rows) for found in slices.values())
    for value, found in slices["genre"].items():
        own = [row[:2] for row in rows if (row[2] or "(no value)") == value]
        gold, predicted = zip(*own, strict=True)
        assert found["accuracy"] == pytest.approx(metrics.accuracy_score(gold, predicted))
        assert found["majority"]["accuracy"] == max(map(gold.count, LABELS)) / len(gold)
        wanted = metrics.recall_score(
            gold, predicted, labels=LABELS, average=None, zero_division=np.nan
        )
        np.testing.assert_allclose(np.array(list(found["recall"].values()), float), wanted)


def test_any_cell_names_a_slice_and_a_column_may_come_late():
    cells = [10, 2.0, ["x", "y"], " "]
    pairs = [answered(E, E), *(answered(E, E, level=cell) for cell in cells)]
    found = evaluate(Scripted(), pairs, by=["level"])["slices"]["level"]
    counts = [(value, scores["pairs"]) for value, scores in found.items()]
    assert counts == [("['x', 'y']", 1), ("2", 1), ("10", 1), ("(no value)", 2)]
    with pytest.raises(InputError, match=r"no column 'levl'\. Did you mean 'level'"):
        evaluate(Scripted(), pairs, by=["levl"])


def test_a_column_keeps_its_name_from_a_built_in_slicing():
    slices = evaluate(Scripted(), [answered(E, E, length="long")], by=["length"])["slices"]
    assert (list(slices["length"]), list(slices["built_in_length"])) == (["long"], ["up to 15"])


def test_slices_are_folded_like_the_whole():
    pairs = [answered(E, E, genre="a"), answered(N, C, genre="b")]
    found = evaluate(Scripted(), pairs, by=["genre"])["slices"]["genre"]["b"]
    assert (found["accuracy"], found["recall"]) == (1, {E: None, N: 1})


@pytest.mark.parametrize(
    ("premise", "hypothesis", "wanted"),
    [
        ("Two dogs are running.", "A dog runs.", ["up to 15", "neither", "100%"]),
        ("A dog runs.", "The dog isn't asleep.", ["up to 15", "hypothesis", "25% to 49%"]),
        ("Nobody " + "sings " * 13, "Cats sing.", ["16 to 25", "premise", "50% to 74%"]),
        ("never " * 40, "No.", ["over 40", "both", "under 25%"]),
    ],
)
def test_built_in_slices(premise, hypothesis, wanted):
    slices = evaluate(ALWAYS_CONTRADICTS, [Pair(premise, hypothesis, E)])["slices"]
    assert list(slices) == ["length", "negation", "overlap"]
    assert [value for found in slices.values() for value in found] == wanted


def test_breaking_nli_comes_out_by_category(corpora):
    scores = evaluate(ALWAYS_CONTRADICTS, read_pairs(corpora / "breaking_nli/dataset.jsonl.gz"))
    assert scores["majority"] == {"label": C, "accuracy": 7164 / 8193}
    assert len(scores["slices"]["category"]) == 14
    assert scores["slices"]["category"]["synonyms"]["recall"][E] == 0


def test_annotations_give_a_table_of_tags_by_label(tmp_path):
    file = tmp_path / "tags.txt"
    file.write_text("1e\t#MODAL\t#COREF\t\n2c\t#MODAL\t\n3n\t\n\n9e\t#BELIEF\t\n")
    outcomes = {"1e": (E, E), "2c": (C, N), "3n": (N, N), "4e": (E, C)}
    pairs = [answered(*outcome, pairID=name) for name, outcome in outcomes.items()]
    with pytest.warns(InputWarning, match="1 of its 4 ids match no pair"):
        scores = evaluate(Scripted(), pairs, annotations=file)
    assert scores["annotations"] == {"matched": 3, "unmatched": 1}
    assert {tag: found["recall"] for tag, found in scores["slices"]["tag"].items()} == {
        "#COREF": {E: 1, N: None, C: None},
        "#MODAL": {E: 1, N: None, C: 0},
        "(all annotated)": {E: 1, N: 1, C: 0},
        "(no tag)": {E: None, N: 1, C: None},
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("7e\t#MODAL\n", "None of the 1 ids"),
        ("1e\t#MODAL\n2e\tA man sleeps.\n", "line 2: expected a pair's id and then tags"),
        ("\n", "holds no annotations"),
    ],
)
def test_useless_annotations_are_refused(text, message, tmp_path):
    (tmp_path / "tags.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        evaluate(Scripted(), [answered(E, E, pairID="1e")], annotations=tmp_path / "tags.txt")


def test_the_published_annotation_file(corpora):
    pairs = read_pairs(corpora / "formats/multinli_0.9_annotated_pairs.jsonl")
    tags = corpora / "formats/multinli_0.9_matched_annotations.txt"
    with pytest.warns(InputWarning, match="439 of its 495"):
        scores = evaluate(ALWAYS_CONTRADICTS, pairs, annotations=tags)
    assert scores["slices"]["tag"]["(all annotated)"]["pairs"] == 56
