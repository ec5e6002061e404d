import csv
import datetime
import json

import numpy as np
import pytest

from keras_nli.data.pairs import Pair
from keras_nli.data.reader import read_pairs
from keras_nli.data.writers import write_pairs, write_table
from keras_nli.errors import InputError
from tests.data.samples import ROWS, records, triples


def cells(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def objects(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_pairs_are_json_lines(tmp_path):
    rows = [*ROWS, ("a\nb", "\\", None)]
    assert write_pairs(tmp_path / "a.jsonl", (Pair(*row) for row in rows)) == 5
    assert objects(tmp_path / "a.jsonl") == records(rows)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl"])
def test_a_table_can_be_read_again(tmp_path, name):
    rows = [*ROWS, ('"Quoted."', "Two\nlines\tand a tab", "neutral")]
    assert write_table(tmp_path / name, iter(records(rows))) == 5
    assert triples(read_pairs(tmp_path / name)) == rows


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "\rx", "＝1"])
def test_no_cell_runs_as_a_formula(tmp_path, name, text):
    write_table(tmp_path / name, [{text: text}])
    assert cells(tmp_path / name) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_other_values_stay_usable(tmp_path):
    values = [-1, "-0.5", "-", np.float32(0.25), None, ["é"], datetime.date(2024, 2, 1)]
    row = dict(zip("abcdefg", values, strict=True))
    write_table(tmp_path / "a.csv", [row])
    write_table(tmp_path / "a.jsonl", [row])
    assert cells(tmp_path / "a.csv")[1] == ["-1", "-0.5", "-", "0.25", "", '["é"]', "2024-02-01"]
    [written] = objects(tmp_path / "a.jsonl")
    assert list(written.values()) == [-1, "-0.5", "-", 0.25, None, ["é"], "2024-02-01"]


def test_a_column_that_comes_late_is_kept(tmp_path):
    write_table(tmp_path / "a.csv", [{"a": 1}, {"c": 3, "a": 2}])
    assert cells(tmp_path / "a.csv") == [["a", "c"], ["1", ""], ["2", "3"]]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    def rows():
        yield {"a": 1}
        raise InputError("broken")

    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match="broken"):
        write_table(tmp_path / name, rows())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_target_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.csv"):
        write_table(tmp_path / "a.xlsx", [])
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        write_table(tmp_path / "file/a.csv", [])
