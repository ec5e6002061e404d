import inspect
import random
from importlib.util import find_spec
from pkgutil import resolve_name

import pytest

from benchmarks.speed.report import markdown, summary
from benchmarks.speed.runner import Result, measure
from benchmarks.speed.workload import Job, Workload, lengths, make_workload
from benchmarks.speed.works import WORKS, Contender, Target, Work
from keras_nli import InputError, Pair
from keras_nli.data.writers import write_pairs

JOBS = """
import os
from benchmarks.speed.workload import Job

def job(workload, name, mebibytes):
    held = b"x" * mebibytes * 2**20
    def run():
        with open(workload.folder / "turns", "a") as turns:
            turns.write(name)
        return f"{os.getpid()} {len(held)}"
    return Job(run, 1)
"""


def test_contenders_take_turns_in_processes_of_their_own(tmp_path, monkeypatch):
    (tmp_path / "fake_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    contenders = [
        Contender("a", "fake_jobs:job", {"name": "a", "mebibytes": 0}),
        Contender("b", "fake_jobs:job", {"name": "b", "mebibytes": 64}),
        Contender("c", "fake_jobs:job", needs="no_such_package"),
    ]
    a, b, c = measure(Work("", "", contenders), Workload(tmp_path, [], 1, 1), repeats=3).values()
    assert (tmp_path / "turns").read_text() == "abbaab"
    assert a.remark.split()[0] != b.remark.split()[0]
    assert (len(a.rates), len(b.rates)) == (3, 3)
    assert (b.peak_bytes - a.peak_bytes) / 2**20 == pytest.approx(64, abs=8)
    assert c == Result(remark="Not run: needs no_such_package")


def test_a_target_is_held_against_the_best_peer_that_ran():
    targets = [
        Target("ours", "peer", 2),
        Target("ours", "peer, slow", 2),
        Target("ours", "gone", 1),
    ]
    results = {
        "ours": Result([30, 90, 20], 3 * 2**20),
        "peer, slow": Result([10]),
        "peer, fast": Result([20]),
        "gone": Result(remark="Not run"),
    }
    found = summary({"w": Work("Work", "pairs", [], targets)}, {"w": results})
    verdicts = [(t["peer"], t["ratio"], t["met"]) for t in found["works"]["w"]["targets"]]
    assert verdicts == [("peer, fast", 1.5, False), ("peer, slow", 3, True), ("gone", None, None)]
    lines = markdown(found).splitlines()
    assert "| Work | ours | peer, fast | 1.50 | 2.00 | no |" in lines
    assert "| ours | 30.0 | 20.0 to 90.0 | 33.33 | 1.00 | 3 |  |" in lines


def test_samples_stand_for_the_corpus(tmp_path):
    draw = random.Random(0)
    pairs = [
        Pair(f"p{n}" + " a" * draw.randrange(9), f"h{n}" + " b" * draw.randrange(3), "entailment")
        for n in range(5_000)
    ]
    write_pairs(tmp_path / "train.jsonl", pairs)
    workload = make_workload(str(tmp_path / "train.jsonl"), tmp_path)
    assert workload.pair_tokens == pytest.approx(7, abs=0.1)
    for order, most_lengths in [("sorted", 2), ("shuffled", 9)]:
        batches = workload.batches(order, 4)
        assert workload.worth_in_pairs(batches) == pytest.approx(4 * 64, rel=0.1)
        assert max(len({lengths(pair)[0] for pair in batch}) for batch in batches) <= most_lengths
    assert len(set(workload.sentences(10_000))) == 10_000

    write_pairs(tmp_path / "few.jsonl", pairs[:9])
    with pytest.raises(InputError, match="fewer than 10,000"):
        make_workload(str(tmp_path / "few.jsonl"), tmp_path)


def test_every_contender_names_a_job_that_takes_its_settings():
    for contender in (each for work in WORKS.values() for each in work.contenders):
        if contender.needs is None or find_spec(contender.needs):
            signature = inspect.signature(resolve_name(contender.job))
            signature.bind("workload", **contender.settings)
            assert signature.return_annotation is Job


def test_the_check_for_cudnn_reads_the_graph():
    import keras
    import tensorflow as tf

    from benchmarks.speed.keras_jobs import uses_cudnn

    def cudnn(ids):
        x = tf.cast(ids[:, :, None], tf.float32)
        return tf.raw_ops.CudnnRNN(input=x, input_h=x, input_c=x, params=tf.zeros(1)).output

    ids = keras.Input((None,), dtype="int32")
    for function, wanted in [(tf.function(cudnn, autograph=False), True), (tf.identity, False)]:
        layer = keras.layers.Lambda(function, output_shape=(None, 1))
        assert uses_cudnn(keras.Model(ids, layer(ids))) is wanted
