import csv
import json

import pytest

from keras_nli.data.options import ReadOptions
from keras_nli.data.pairs import Pair
from keras_nli.errors import InputError
from keras_nli.evaluation.ebr.sheet import default_key_path, read_marks, write_sheet

OUTPUTS = {
    model: [Pair(f"Premise {n}.", f"{start} {n}.") for n in range(150)]
    for model, start in [("alpha", "First"), ("beta", "Second")]
}


def write(sheet, outputs=OUTPUTS, seed=0):
    write_sheet(outputs, sheet, default_key_path(sheet), seed)
    with sheet.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def hand_back(sheet, rows):
    with sheet.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return read_marks(sheet, default_key_path(sheet), ReadOptions())


def test_the_sheet_is_blind_and_mixes_100_outputs_of_each_model(tmp_path):
    rows = write(tmp_path / "sheet.csv")
    assert list(rows[0]) == ["id", "premise", "hypothesis", "entailed"]
    assert not any(model in (tmp_path / "sheet.csv").read_text() for model in OUTPUTS)
    first, second = (
        {row["premise"] for row in rows if row["hypothesis"].startswith(start)}
        for start in ("First", "Second")
    )
    assert (len(rows), len(first)) == (200, 100)
    assert first == second
    assert 30 < sum(row["hypothesis"].startswith("First") for row in rows[:100]) < 70


def test_the_seed_decides_the_sheet(tmp_path):
    first = write(tmp_path / "a.csv")
    assert first == write(tmp_path / "b.csv") != write(tmp_path / "c.csv", seed=1)


def test_marks_find_their_models_in_a_sorted_sheet(tmp_path):
    rows = sorted(write(tmp_path / "sheet.csv"), key=lambda row: row["premise"])
    for row in rows:
        row["entailed"] = " Yes" if row["hypothesis"].startswith("First") else "0"
    marks = hand_back(tmp_path / "sheet.csv", rows)
    assert {(output.model, mark) for output, mark in marks} == {("alpha", True), ("beta", False)}


def test_a_formula_stays_text_and_is_judged_as_generated(tmp_path):
    [row] = write(tmp_path / "sheet.csv", {"model": [Pair('Sums, "hard".', "=1+1")]})
    assert row["hypothesis"] == "'=1+1"
    [(output, _)] = hand_back(tmp_path / "sheet.csv", [row | {"entailed": "no"}])
    assert output.hypothesis == "=1+1"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda rows: [rows[0], rows[1] | {"entailed": ""}],
            "line 3: 'entailed' must be yes or no",
        ),
        (lambda rows: [rows[0] | {"entailed": "maybe"}], "line 2: .* but is 'maybe'"),
        (lambda rows: [*rows, rows[0]], "line 202: the id .* appears twice"),
        (lambda rows: rows[2:], "lacks 2 of its rows"),
        (lambda rows: [{"premise": "a", "hypothesis": "b"}], "needs the columns"),
    ],
)
def test_a_spoilt_sheet_is_refused(tmp_path, spoil, message):
    rows = [row | {"entailed": "y"} for row in write(tmp_path / "sheet.csv")]
    with pytest.raises(InputError, match=message):
        hand_back(tmp_path / "sheet.csv", spoil(rows))


def test_only_the_right_key_fits(tmp_path):
    sheet, key = tmp_path / "sheet.csv", tmp_path / "sheet.key.json"
    write(sheet)
    write(tmp_path / "other.csv", seed=1)
    key.write_text(json.dumps(json.loads(key.read_text()) | {"format_version": 2}))
    for wrong, message in [
        (tmp_path / "other.key.json", "Is it the right key"),
        (tmp_path / "absent.json", "Cannot read the key"),
        (sheet, "is not a sheet's key"),
        (key, "Upgrade keras-nli"),
    ]:
        with pytest.raises(InputError, match=message):
            read_marks(sheet, wrong, ReadOptions())


def test_marks_are_never_overwritten(tmp_path):
    (tmp_path / "sheet.csv").write_text("an hour of marking")
    with pytest.raises(InputError, match=r"sheet\.csv exists"):
        write(tmp_path / "sheet.csv")
    assert (tmp_path / "sheet.csv").read_text() == "an hour of marking"


def test_no_sheet_is_left_without_its_key(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        write_sheet(OUTPUTS, tmp_path / "sheet.csv", tmp_path / "file" / "key.json")
    assert not (tmp_path / "sheet.csv").exists()
