"""The harness on averaged GloVe vectors, beside a computation that shares no code with it."""

import gzip

import numpy as np
import pytest
from scipy.stats import pearsonr, spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import paired_cosine_distances
from sklearn.model_selection import StratifiedKFold, cross_val_score

from keras_nli.evaluation.senteval import senteval

WORDS = 20_000


@pytest.fixture(scope="module")
def encode(corpora):
    with gzip.open(next((corpora / "glove").glob("glove.6B.50d*.gz")), "rt", encoding="utf-8") as f:
        rows = [next(f).split(" ") for _ in range(WORDS)]
    index = {row[0]: number for number, row in enumerate(rows)}
    table = np.array([row[1:] for row in rows], np.float32)

    def average(sentence):
        known = [index[word] for word in sentence.lower().split() if word in index]
        return table[known].mean(axis=0) if known else table[0]

    return lambda sentences: np.array([average(sentence) for sentence in sentences])


@pytest.fixture(scope="module")
def downstream(corpora):
    return corpora / "senteval/downstream"


def lines(path, encoding="utf-8"):
    return path.read_text(encoding).removesuffix("\n").split("\n")


def pair_table(encode, path, first):
    """The pair features and the columns of a file with a header."""
    columns = list(zip(*(line.split("\t") for line in lines(path)[1:]), strict=True))
    u, v = encode(columns[first]), encode(columns[first + 1])
    return np.c_[abs(u - v), u * v], np.array(columns)


def logistic():
    return LogisticRegression(solver="newton-cholesky")


def test_cosine(encode, downstream):
    pearsons, spearmans, sizes = [], [], []
    for path in (downstream / "STS/STS16-en-test").glob("STS.input.*.txt"):
        rows = zip(
            lines(path), lines(path.with_name(path.name.replace("input", "gs"))), strict=True
        )
        first, second, gold = zip(*((*p.split("\t"), float(g)) for p, g in rows if g), strict=True)
        cosines = 1 - paired_cosine_distances(encode(first), encode(second))
        pearsons.append(pearsonr(cosines, gold)[0])
        spearmans.append(spearmanr(cosines, gold)[0])
        sizes.append(len(gold))
    scores = senteval(encode, downstream, "STS16")["STS16"]
    assert scores["pearson"] == pytest.approx(np.mean(pearsons), abs=1e-5)
    assert scores["weighted_pearson"] == pytest.approx(np.average(pearsons, 0, sizes), abs=1e-5)
    # Rounding decides the ranks of the cosines that are 1.
    assert scores["spearman"] == pytest.approx(np.mean(spearmans), abs=2e-3)


# Below, scikit-learn fits to convergence where SentEval stops Adam early, so they differ a little.


def test_nested(encode, downstream):
    positive, negative = (lines(downstream / f"CR/custrev.{k}", "latin-1") for k in ("pos", "neg"))
    x, y = encode(positive + negative), [1] * len(positive) + [0] * len(negative)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    expected = cross_val_score(logistic(), x, y, cv=folds).mean()
    accuracy = senteval(encode, downstream, "CR", protocol="quick")["CR"]["accuracy"]
    assert accuracy == pytest.approx(expected, abs=0.02)


def test_k_fold(encode, downstream):
    (x, train), (test_x, test) = (
        pair_table(encode, downstream / f"MRPC/msr_paraphrase_{split}.txt", 3)
        for split in ("train", "test")
    )
    predicted = logistic().fit(x, train[0]).predict(test_x)
    scores = senteval(encode, downstream, "MRPC")["MRPC"]
    assert scores["accuracy"] == pytest.approx(np.mean(predicted == test[0]), abs=0.02)
    assert scores["f1"] == pytest.approx(f1_score(test[0], predicted, pos_label="1"), abs=0.02)


def test_split_and_relatedness(encode, downstream):
    (x, train), (test_x, test) = (
        pair_table(encode, downstream / f"SICK/SICK_{split}.txt", 1)
        for split in ("train", "test_annotated")
    )
    scores = senteval(encode, downstream, "SICK-E,SICK-R")
    accuracy = logistic().fit(x, train[4]).score(test_x, test[4])
    # Each pair is an example of its two nearest bins, weighted by how near they are.
    below, share = np.divmod(train[3].astype(float), 1)
    bins = np.r_[below, np.minimum(below + 1, 5)]
    model = logistic().fit(np.r_[x, x], bins, sample_weight=np.r_[1 - share, share])
    predicted = model.predict_proba(test_x) @ model.classes_
    pearson = pearsonr(predicted, test[3].astype(float))[0]
    assert scores["SICK-E"]["accuracy"] == pytest.approx(accuracy, abs=0.02)
    assert scores["SICK-R"]["pearson"] == pytest.approx(pearson, abs=0.02)
