import re

import pytest

from keras_nli.errors import InputError, InputWarning
from keras_nli.evaluation.senteval.loading import load_tasks
from keras_nli.evaluation.senteval.tasks import GROUPS, choose_tasks
from tests.evaluation.senteval.tiny_senteval import STS13, write

pytestmark = pytest.mark.filterwarnings("ignore:.*not comparable")


def names(tasks):
    return [task.name for task in choose_tasks(tasks)]


def test_names_are_forgiving_and_groups_expand():
    spelt = "sst2, SST-2,SICKEntailment,sick_r,STSBenchmark,Tense,BigramShift"
    assert names(spelt) == ["SST-2", "SICK-E", "SICK-R", "STS-B", "past_present", "bigram_shift"]
    assert " ".join(names(None)) == "MR CR SUBJ MPQA SST-2 TREC MRPC SICK-R SICK-E STS14"
    assert [len(names(group)) for group in ("downstream", "Probing", "all")] == [16, 10, 26]
    assert names(["STS14", "paper"])[:2] == ["STS14", "MR"]


@pytest.mark.parametrize(
    ("tasks", "advice"),
    [("trek", "Did you mean 'TREC'"), ("MR,zzz", "'zzz'. Choose from: paper"), (" ,", "at least")],
)
def test_an_unknown_task_gets_advice(tasks, advice):
    with pytest.raises(InputError, match=advice):
        choose_tasks(tasks)


def test_either_the_data_folder_or_one_of_its_two_will_do(folder, monkeypatch):
    monkeypatch.chdir(folder / "downstream")
    for given in (folder, folder / "downstream", folder / "probing", ".", ".."):
        assert [len(data.targets) for data in load_tasks(given, "CR,tree_depth")] == [40, 108]
    renamed = (folder / "downstream").rename(folder / "transfer")
    assert load_tasks(renamed, "CR")
    with pytest.raises(InputError, match="nowhere is not a folder"):
        load_tasks(folder / "nowhere")


def test_latin_1_lines_are_examples_in_a_stable_order_of_length_and_label(folder):
    filler = ["one two three four"] * 12
    write(folder, "downstream/CR/custrev.pos", ["z  y", "", "café\x85ok", *filler], "latin-1")
    write(folder, "downstream/CR/custrev.neg", ["b a ", "no", *filler], "latin-1")
    (data,) = load_tasks(folder, "CR")
    assert data.sentences[:5] == ["", "no", "b a", "z y", "café ok"]
    assert list(data.targets) == [1, 0, 0, 1, 1] + [0] * 12 + [1] * 12


def test_pairs_sort_by_both_lengths_and_need_no_header(folder):
    rows = ["1\ta b\tc\t1\tCONTRADICTION", '2\t"a\tb c\t2\tNEUTRAL', "3\ta\tb\t3\tENTAILMENT"]
    write(folder, "downstream/SICK/SICK_train.txt", rows)
    entailment, relatedness = load_tasks(folder, "SICK-E,SICK-R")
    assert entailment.sentences[:6] == ["a", "b", '"a', "b c", "a b", "c"]
    assert list(entailment.targets[entailment.splits["train"]]) == [2, 1, 0]
    assert list(relatedness.targets[:3]) == [3, 2, 1]


def test_pairs_without_a_gold_score_are_dropped(folder):
    (data,) = load_tasks(folder, "STS13")
    assert {name: len(rows) for name, rows in data.splits.items()} == STS13
    assert "scored" not in data.sentences


def test_probing_labels_are_sorted_as_strings(folder):
    (data,) = load_tasks(folder, "tree_depth")  # mark0 has the label 9, and mark1 has 10.
    marks = {(s.split()[0], y) for s, y in zip(data.sentences, data.targets, strict=True)}
    assert marks == {("mark0", 1), ("mark1", 0)}


def test_files_of_another_size_than_the_official_ones_are_pointed_out(folder):
    with pytest.warns(InputWarning, match="CR has 40 examples, .* about 3,775"):
        load_tasks(folder, "CR")


@pytest.mark.parametrize(
    ("task", "name", "line", "cause"),
    [
        ("CR", "custrev.neg", b"a\0b", "a zero byte"),
        ("SST-2", "binary/sentiment-dev", b"no label", "expected 2 tab-separated fields"),
        ("SST-2", "binary/sentiment-test", b"caf\xe9\t1", "not UTF-8"),
        ("SST-5", "fine/sentiment-train", b"5 stars", "'5' is not one of 0, 1, 2, 3, 4"),
        ("TREC", "TREC_10.label", b"WHO:ind Who ?", "'WHO' is not one of ABBR"),
        ("TREC", "TREC_10.label", b"HUM:ind", "expected a label, a space and a sentence"),
        ("MRPC", "msr_paraphrase_test.txt", b"1\t2\t3\ta\tb\tc", "expected 5 .*found 6"),
        ("SICK-E", "SICK_trial.txt", b"1\ta\tb\t3\tMAYBE", "'MAYBE' is not one of"),
        ("SICK-R", "SICK_trial.txt", b"1\ta\tb\t0.5\tNEUTRAL", "'0.5' is not a score from 1 to 5"),
        ("STS-B", "sts-dev.csv", b"a\tb\tc\td\tnan\te\tf", "'nan' is not a score"),
        ("STS13", "STS.gs.OnWN.txt", b"high", "'high' is not a score"),
        ("STS13", "STS.input.OnWN.txt", b"alone", "expected at least 2"),
        ("tree_depth", "tree_depth.txt", b"dev\t9\tso", "'dev' is not one of tr, va, te"),
    ],
)
def test_a_damaged_line_is_named(folder, task, name, line, cause):
    (path,) = folder.rglob(name)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], line + b"\n", *lines[3:]]))
    with pytest.raises(InputError, match=f"{re.escape(str(path))}, line 3: {cause}"):
        load_tasks(folder, task)


@pytest.mark.parametrize(
    ("task", "name", "text", "message"),
    [
        ("CR", "custrev.pos", "", "custrev.pos is empty"),
        ("CR", "custrev.pos", "good\n" * 11, "needs 12 examples of each label"),
        ("SICK-E", "SICK_trial.txt", "pair_ID\n", "the dev set has no examples"),
        ("STS13", "STS.gs.FNWN.txt", "1\n2\n", "input.FNWN.txt, line 3: STS.gs.FNWN.txt ends"),
        ("STS13", "STS.gs.FNWN.txt", "1\n" * 7, "the FNWN set needs two different scores"),
        ("tree_depth", "tree_depth.txt", "va\t1\ta\nte\t1\tb\n", "the train set has no examples"),
        ("MR", "custrev.pos", "", "rt-polarity.pos is missing"),
    ],
)
def test_a_task_that_cannot_be_scored_is_refused(folder, task, name, text, message):
    next(folder.rglob(name)).write_text(text)
    with pytest.raises(InputError, match=message):
        load_tasks(folder, task)


@pytest.mark.filterwarnings("ignore:.*no training row")
def test_the_official_files_are_read_whole(corpora):
    loaded = load_tasks(corpora / "senteval", "all")
    assert [len(data.targets) for data in loaded[:16]] == [t.size for t in GROUPS["downstream"]]
    for data in loaded[16:]:
        text = (corpora / f"senteval/probing/{data.task.name}.txt").read_bytes()
        assert len(data.targets) == len(text.splitlines())
