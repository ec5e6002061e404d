"""TFDS's own builders prepare these datasets, from small files in the official layouts."""

import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

from keras_nli.data.corpus import open_corpus
from keras_nli.data.options import ReadOptions
from keras_nli.errors import InputError
from tests.data.samples import ROWS, save, triples, unquoted

MULTINLI_HEADER = ("gold_label", "a", "b", "c", "d", "sentence1", "sentence2")
LABELLED = unquoted([MULTINLI_HEADER, *((y, "", "", "", "", p, h) for p, h, y in ROWS)])
NO_CONSENSUS = "-\t\t\t\t\tSome say so.\tOthers do not.\n"
SCITAIL_ROWS = [("Ice melts.", "Ice changes.", "entails"), ("Ice melts.", "It rains.", "neutral")]
GENRES = ["dev_matched", "dev_mismatched"]
DOWNLOADS = {
    **{f"snli_1.0/snli_1.0_{s}.txt": LABELLED + NO_CONSENSUS for s in ["train", "dev", "test"]},
    **{f"multinli_1.0/multinli_1.0_{split}.txt": LABELLED for split in ["train", *GENRES]},
    **{f"MNLI/{split}.tsv": LABELLED for split in ["train", *GENRES]},
    **{f"MNLI/test_{g}.tsv": "sentence1\tsentence2\na\tb\n" for g in ["matched", "mismatched"]},
    **{
        f"SciTailV1.1/tsv_format/scitail_1.0_{split}.tsv": unquoted(SCITAIL_ROWS)
        for split in ["train", "dev", "test"]
    },
}


@pytest.fixture
def tfds(tmp_path, monkeypatch):
    import tensorflow_datasets

    for name, content in DOWNLOADS.items():
        save(tmp_path / "downloads", content, name)
    monkeypatch.setattr(tensorflow_datasets.core.constants, "DATA_DIR", str(tmp_path / "prepared"))
    download = mock.Mock(return_value=tmp_path / "downloads")
    manager = tensorflow_datasets.download.DownloadManager
    monkeypatch.setattr(manager, "download_and_extract", download)
    return tensorflow_datasets


def test_snli_has_named_labels_and_counts_minus_one_as_none(tfds, capsys):
    splits = open_corpus("tfds:snli", ReadOptions())
    assert capsys.readouterr().out == ""
    assert list(splits) == ["train", "dev", "test"]
    assert sorted(triples(splits["dev"])) == sorted(ROWS)
    assert splits["dev"].skipped.counts == {"no gold label": 1}
    assert triples(splits["dev"]) == triples(splits["dev"])


def test_multi_nli(tfds):
    splits = open_corpus("tfds:multi_nli", ReadOptions())
    assert list(splits) == ["train", *GENRES]
    assert sorted(triples(splits["dev_mismatched"])) == sorted(ROWS)


def test_glue_test_splits_have_no_labelled_pairs(tfds):
    splits = open_corpus("tfds:glue/mnli", ReadOptions())
    assert sorted(triples(splits["train"])) == sorted(ROWS)
    assert list(splits["test_matched"]) == []
    assert splits["test_matched"].skipped.counts == {"no gold label": 1}


def test_sci_tail_says_entailment(tfds):
    train = open_corpus("tfds:sci_tail", ReadOptions())["train"]
    assert sorted(pair.label for pair in train) == ["entailment", "neutral"]


def test_a_prepared_folder_with_random_access_is_read_without_tensorflow(tfds):
    builder = tfds.builder("sci_tail", file_format="array_record")
    builder.download_and_prepare()
    script = f"""
import sys
from keras_nli.data.corpus import open_corpus
from keras_nli.data.options import ReadOptions
dev = open_corpus({f"tfds:{builder.data_dir}"!r}, ReadOptions())["dev"]
print(sorted(pair.label for pair in dev), "tensorflow" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "['entailment', 'neutral'] False\n", result.stderr


def test_a_dataset_of_the_users_own_is_found_by_name(tfds):
    label = tfds.features.ClassLabel(names=["different", "same"])
    tfds.dataset_builders.store_as_tfds_dataset(
        name="own_pairs",
        version="1.0.0",
        features=tfds.features.FeaturesDict({"text_a": np.str_, "text_b": np.str_, "label": label}),
        split_datasets={"validation": [(0, {"text_a": "é", "text_b": "b", "label": 1})]},
    )
    assert triples(open_corpus("tfds:own_pairs", ReadOptions())["dev"]) == [("é", "b", "same")]


def test_a_failed_download_is_an_input_error(tfds):
    tfds.download.DownloadManager.download_and_extract.side_effect = OSError("No route")
    with pytest.raises(InputError, match=r"tfds:snli.*No route"):
        open_corpus("tfds:snli", ReadOptions())


def test_a_dataset_with_lost_files_is_an_input_error(tfds, tmp_path):
    train = open_corpus("tfds:sci_tail", ReadOptions())["train"]
    for shard in tmp_path.rglob("*-train.tfrecord*"):
        shard.unlink()
    with pytest.raises(InputError, match="Cannot read train"):
        list(train)
