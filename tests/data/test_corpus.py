import gzip

import pytest

from keras_nli.data.corpus import open_corpus
from keras_nli.data.options import ReadOptions
from keras_nli.errors import InputError, InputWarning
from tests.data.samples import (
    HEADER,
    ROWS,
    delimited,
    json_lines,
    parquet,
    records,
    save,
    triples,
    unquoted,
    zipped,
)

NEVER_READ = b"\0\5\x16\7"


def one_pair(premise):
    return json_lines(records([(premise, "b", "neutral")]))


def premises(data):
    splits = open_corpus(str(data), ReadOptions())
    return [(name, [pair.premise for pair in split]) for name, split in splits.items()]


def official(folder, *splits):
    members = {f"{folder}/README.txt": "Hello", f"{folder}/Icon\r": "", f"{folder}/.DS_Store": ""}
    for split in splits:
        members[f"{folder}/{folder}_{split}.jsonl"] = one_pair(split)
        members[f"{folder}/{folder}_{split}.txt"] = NEVER_READ
        members[f"__MACOSX/{folder}/._{folder}_{split}.jsonl"] = NEVER_READ
    return members


def scitail(*splits):
    members = {"SciTailV1.1/all_annotations.tsv": NEVER_READ}
    for split in splits:
        members |= {
            f"SciTailV1.1/dgem_format/scitail_1.0_structure_{split}.tsv": NEVER_READ,
            f"SciTailV1.1/predictor_format/scitail_1.0_structure_{split}.jsonl": NEVER_READ,
            f"SciTailV1.1/snli_format/scitail_1.0_{split}.txt": one_pair(split),
            f"SciTailV1.1/tsv_format/scitail_1.0_{split}.tsv": NEVER_READ,
        }
    return members


def glue(*splits):
    return {
        f"MNLI/{split}.tsv": unquoted([HEADER, (split, "b", "neutral")]) for split in splits
    } | {f"MNLI/original/multinli_1.0_{split}.jsonl": NEVER_READ for split in splits}


USUAL, GENRES = ["train", "dev", "test"], ["train", "dev_matched", "dev_mismatched"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unpacked", [False, True])
@pytest.mark.parametrize(
    ("members", "splits"),
    [
        (official("snli_1.0", *USUAL), USUAL),
        (official("multinli_1.0", *GENRES), GENRES),
        (scitail(*USUAL), USUAL),
        (glue(*GENRES, "test_matched"), [*GENRES, "test_matched"]),
    ],
    ids=["snli", "multinli", "scitail", "glue"],
)
def test_official_layouts_give_each_split_once(tmp_path, members, splits, unpacked):
    for name, content in members.items():
        save(tmp_path / "corpus", content, name)
    data = tmp_path / "corpus" if unpacked else save(tmp_path, zipped(members), "corpus.zip")
    assert premises(data) == [(split, [split]) for split in splits]


@pytest.mark.parametrize(
    ("file", "split"),
    [("My Validation.csv", "dev"), ("x_train.tsv.gz", "train"), ("latest_contest.csv", "data")],
)
def test_a_file_is_the_split_that_its_name_says(tmp_path, file, split):
    assert premises(save(tmp_path / "test", one_pair("a"), file)) == [(split, ["a"])]


def test_shards_are_joined_and_a_gzipped_copy_is_not(tmp_path):
    for n in range(2):
        save(tmp_path, parquet(records([(f"p{n}", "b", "neutral")])), f"train-0{n}-of-02.parquet")
    save(tmp_path, one_pair("v"), "val.jsonl")
    save(tmp_path, gzip.compress(one_pair("v").encode()), "val.jsonl.gz")
    assert premises(tmp_path) == [("train", ["p0", "p1"]), ("dev", ["v"])]


def test_a_folder_leaves_no_file_out_silently(tmp_path):
    save(tmp_path, one_pair("a"), "train.jsonl")
    save(tmp_path, one_pair("b"), "more.jsonl")
    with pytest.warns(InputWarning, match=r"Not read.*more\.jsonl"):
        assert premises(tmp_path) == [("train", ["a"])]
    save(tmp_path, one_pair("c"), "train_extra.csv")
    with pytest.raises(InputError, match=r"more than one train split.*train_extra\.csv"):
        premises(tmp_path)


def test_data_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match="holds no data file"):
        premises(tmp_path)
    with pytest.raises(InputError, match=r"no file or folder.*tfds:snli"):
        premises(tmp_path / "snli")


def test_a_split_yields_labelled_pairs_and_counts_the_rest_once(tmp_path):
    table = [HEADER, *[("a", "b", "-")] * 7, ("", "b", "neutral"), *ROWS]
    [split] = open_corpus(str(save(tmp_path, delimited(table))), ReadOptions()).values()
    assert triples(split) == triples(split) == ROWS
    assert split.skipped.to_json() == {
        "no_gold_label": {"count": 7, "lines": [2, 3, 4, 5, 6]},
        "empty_sentence": {"count": 1, "lines": [9]},
    }
    assert str(split.skipped) == (
        "7 rows with no gold label (lines 2, 3, 4, 5, 6, ...); "
        "1 row with an empty sentence (line 9)"
    )
    assert not split.synthetic


def test_an_unlabelled_split_is_empty(tmp_path):
    [split] = open_corpus(str(save(tmp_path, "premise,hypothesis\na,b")), ReadOptions()).values()
    assert list(split) == []
    assert split.skipped.counts == {"no label column": 1}


def test_snli_dev_has_its_published_size(corpora):
    dev = open_corpus(str(corpora / "snli"), ReadOptions())["dev"]
    assert (sum(1 for _ in dev), dev.skipped.total) == (9842, 158)
