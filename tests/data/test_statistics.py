import json

from keras_nli.data.pairs import Pair
from keras_nli.data.statistics import describe_splits


def test_a_small_corpus_worked_out_by_hand():
    train = [
        Pair("A dog runs.", "It moves.", "neutral"),
        Pair("a dog runs", "It moves!", "entailment"),
        Pair("A dog runs.", "It sleeps all day.", "contradiction"),
        Pair("Two old cats sit on a mat.", "Cats.", "entailment"),
    ]
    dev = [Pair("A DOG RUNS.", "It moves.", "other"), Pair("Two old cats sit on a mat", "No.")]
    description = describe_splits({"train": iter(train), "dev": dev, "test": []})

    assert json.loads(json.dumps(description)) == description
    assert description["pairs"] == 6
    labels = {"entailment": 2, "neutral": 1, "contradiction": 1}
    assert list(description["labels"].items()) == [*labels.items(), ("other", 1)]
    assert description["splits"]["train"] == {
        "pairs": 4,
        "premises": 2,
        "duplicates": 1,
        "labels": labels,
        "premise_words": {"mean": 4.0, "median": 3, "p95": 7, "max": 7},
        "hypothesis_words": {"mean": 2.25, "median": 2, "p95": 4, "max": 4},
        "source": None,
        "skipped": {},
    }
    assert description["splits"]["test"]["premise_words"] is None
    assert description["overlap"] == [
        {"splits": ["train", "dev"], "pairs": 1, "premises": 2},
        {"splits": ["train", "test"], "pairs": 0, "premises": 0},
        {"splits": ["dev", "test"], "pairs": 0, "premises": 0},
    ]
