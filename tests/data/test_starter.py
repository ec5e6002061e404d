from collections import Counter

from keras_nli.data.starter import starter_splits


def test_the_corpus_is_seeded_balanced_and_split_by_premise(starter):
    assert starter_splits() == starter
    for pairs in starter.values():
        assert set(Counter(pair.label for pair in pairs).values()) == {len(pairs) // 3}
    premises = [{pair.premise for pair in pairs} for pairs in starter.values()]
    assert len(set.union(*premises)) == sum(map(len, premises))


def test_labels_agree_with_the_words(starter):
    for pair in starter["train"]:
        premise, hypothesis = (
            set(text.lower()[:-1].split()) for text in (pair.premise, pair.hypothesis)
        )
        assert pair.hypothesis != pair.premise
        if "not" in hypothesis or ("man" in premise and "woman" in hypothesis):
            assert pair.label == "contradiction"
        if hypothesis <= premise:
            assert pair.label == "entailment"
        if {"holiday", "lunch", "famous"} & (hypothesis - premise):
            assert pair.label == "neutral"
