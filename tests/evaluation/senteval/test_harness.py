import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keras_nli.errors import InputError, InputWarning
from keras_nli.evaluation.senteval import senteval, vectors
from keras_nli.evaluation.senteval.vectors import VectorStore
from tests.evaluation.senteval.tiny_senteval import encode, write

pytestmark = pytest.mark.filterwarnings("ignore:.*not comparable")


def test_every_scheme_gives_json_and_each_sentence_is_encoded_once(folder):
    seen = Counter()

    def counting(sentences):
        seen.update(sentences)
        return encode(sentences)

    tasks = ["CR", "SST-2", "SST-5", "TREC", "MRPC", "SICK-R", "SICK-E", "STS13", "STS-B"]
    results = senteval(counting, folder, tasks)
    assert set(seen.values()) == {1}
    assert json.loads(json.dumps(results, allow_nan=False)) == results
    assert list(results) == tasks
    assert {scores["protocol"] for scores in results.values()} == {"paper"}
    correlated = [task for task, scores in results.items() if "accuracy" not in scores]
    assert correlated == ["SICK-R", "STS13", "STS-B"]
    assert results["STS13"]["pearson"] > 0.8
    assert results["TREC"]["examples"] == {"train": 72, "test": 72}


def test_each_layer_is_scored_as_if_it_were_the_whole_vector(folder):
    scores = senteval(encode, folder, "STS13,SST-5", layers=3)
    for index in range(3):
        alone = senteval(lambda s, i=index: encode(s)[:, 6 * i : 6 * i + 6], folder, "STS13,SST-5")
        for task in scores:
            assert scores[task]["layers"][index].items() < alone[task].items()
    first, middle, last = (layer["pearson"] for layer in scores["STS13"]["layers"])
    assert middle > max(0.8, first, last)


def test_only_the_paper_protocol_probes_with_a_hidden_layer_and_never_word_content(folder):
    paper = senteval(encode, folder, "tree_depth,word_content")
    quick = senteval(encode, folder, "tree_depth", protocol="quick")["tree_depth"]
    assert paper["tree_depth"]["hidden_units"] in (50, 100, 200)
    assert paper["tree_depth"]["accuracy"] == 1
    assert paper["word_content"]["hidden_units"] == quick["hidden_units"] == 0
    assert quick["protocol"] == "quick"


def test_a_label_that_training_lacks_counts_as_an_error(folder):
    rows = ["tr\tb\tone", "va\tb\ttwo", "te\tb\tthree", "te\ta\tfour", "te\tc\tfive", "te\tb\tsix"]
    write(folder, "probing/word_content.txt", rows)
    with pytest.warns(InputWarning, match=r"word_content.txt, line 4: .*\(2 in all\)"):
        assert senteval(encode, folder, "word_content")["word_content"]["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tasks": "CR,SUBJ"}, "subj.objective is missing"),
        ({"protocol": "quik"}, "Did you mean 'quick'"),
        ({"layers": 0}, "number of layers"),
        ({"layers": True}, "number of layers"),
    ],
)
def test_faults_are_found_before_anything_is_encoded(folder, arguments, message):
    with pytest.raises(InputError, match=message):
        senteval(lambda _: pytest.fail("encoded"), folder, **arguments)


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (lambda s: encode(s)[1:], r"gave shape \(7, 18\), where \(8, 18\)"),
        (lambda s: encode(s)[:, 0], r"gave shape \(8,\), where \(8, dimensions\)"),
        (lambda s: np.ones((len(s), 3 * len(s[0]))), r"where \(8, \d+\) was due"),
        (lambda s: encode(s)[:, 1:], "17 dimensions do not divide into 3"),
        (lambda s: encode(s) * np.inf, "infinite value for 'mark"),
    ],
)
def test_a_faulty_encoder_is_refused(folder, monkeypatch, faulty, message):
    monkeypatch.setattr(vectors, "CHUNK", 8)
    with pytest.raises(InputError, match=message):
        senteval(faulty, folder, "STS13", layers=3)


def test_nan_is_read_as_zero_with_a_warning():
    store = VectorStore(lambda _: [[1, np.nan], [2, 3]], [["a", "b"]])
    with pytest.warns(InputWarning, match="1 of 2 vectors hold NaN"):
        assert store.take(["a", "b"]).tolist() == [[1, 0], [2, 3]]


@given(st.lists(st.lists(st.text("ab", max_size=3), min_size=1), max_size=5))
def test_the_store_encodes_once_and_keeps_only_what_is_still_needed(requests):
    seen = []
    store = VectorStore(lambda sentences: seen.extend(sentences) or encode(sentences), requests)
    for index, sentences in enumerate(requests):
        np.testing.assert_allclose(store.take(sentences), encode(sentences), rtol=1e-6)
        assert set(store._kept) == set(seen) & set().union(*requests[index + 1 :])
    assert sorted(seen) == sorted(set().union(*requests))


def test_the_library_needs_no_tensorflow(folder):
    script = (
        "import sys; from keras_nli.evaluation.senteval import senteval;"
        "senteval(lambda s: [[len(x)] for x in s], sys.argv[1], 'SST-2');"
        "assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, folder], check=True)


def test_the_folder_may_start_at_home(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    assert senteval(encode, "~/downstream", "STS13") == senteval(encode, folder, "STS13")
