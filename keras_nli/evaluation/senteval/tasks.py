"""The tasks, and the names that they go by."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Literal

from keras_nli.errors import InputError, suggestion
from keras_nli.evaluation.senteval import reading

Scheme = Literal["nested", "k-fold", "split", "relatedness", "cosine"]


@dataclass(frozen=True)
class Task:
    name: str
    scheme: Scheme
    size: int  # Examples in the official files.
    folder: str  # Within `section`.
    read: Callable[[Path], reading.Splits]
    aliases: tuple[str, ...] = ()
    section: Literal["downstream", "probing"] = "downstream"


def _polarity(name: str, size: int, positive: str, negative: str) -> Task:
    read = partial(reading.polarity, positive=positive, negative=negative)
    return Task(name, "nested", size, name, read)


def _sick(name: str, scheme: Scheme, alias: str) -> Task:
    read = partial(reading.sick, relatedness=scheme == "relatedness")
    return Task(name, scheme, 9_927, "SICK", read, (alias,))


def _sts(name: str, size: int, subsets: str) -> Task:
    read = partial(reading.sts, subsets=subsets.split())
    return Task(name, "cosine", size, f"STS/{name}-en-test", read)


def _probing(name: str, *aliases: str) -> Task:
    return Task(name, "split", 120_000, "", partial(reading.probing, name=name), aliases, "probing")


DOWNSTREAM = (
    _polarity("MR", 10_662, "rt-polarity.pos", "rt-polarity.neg"),
    _polarity("CR", 3_775, "custrev.pos", "custrev.neg"),
    _polarity("SUBJ", 10_000, "subj.objective", "subj.subjective"),
    _polarity("MPQA", 10_606, "mpqa.pos", "mpqa.neg"),
    Task("SST-2", "split", 70_042, "SST/binary", reading.sst_binary, ("SST",)),
    Task("SST-5", "split", 11_855, "SST/fine", reading.sst_fine),
    Task("TREC", "k-fold", 5_952, "TREC", reading.trec),
    Task("MRPC", "k-fold", 5_801, "MRPC", reading.mrpc),
    _sick("SICK-R", "relatedness", "SICKRelatedness"),
    _sick("SICK-E", "split", "SICKEntailment"),
    _sts("STS12", 3_108, "MSRpar MSRvid SMTeuroparl surprise.OnWN surprise.SMTnews"),
    _sts("STS13", 1_500, "FNWN headlines OnWN"),
    _sts("STS14", 3_750, "deft-forum deft-news headlines images OnWN tweet-news"),
    _sts("STS15", 3_000, "answers-forums answers-students belief headlines images"),
    _sts("STS16", 1_186, "answer-answer headlines plagiarism postediting question-question"),
    Task(
        "STS-B", "relatedness", 8_628, "STS/STSBenchmark", reading.sts_benchmark, ("STSBenchmark",)
    ),
)
# Named after their files. The aliases are SentEval's and the HBMP paper's.
PROBING = (
    _probing("sentence_length", "Length", "SentLen"),
    _probing("word_content", "WC"),
    _probing("tree_depth", "Depth"),
    _probing("top_constituents", "TopConst"),
    _probing("bigram_shift", "BShift"),
    _probing("past_present", "Tense"),
    _probing("subj_number", "SubjNum"),
    _probing("obj_number", "ObjNum"),
    _probing("odd_man_out", "SOMO"),
    _probing("coordination_inversion", "CoordInv"),
)
# Table 12 of the HBMP paper.
PAPER = ("MR", "CR", "SUBJ", "MPQA", "SST-2", "TREC", "MRPC", "SICK-R", "SICK-E", "STS14")
GROUPS = {
    "paper": tuple(task for task in DOWNSTREAM if task.name in PAPER),
    "downstream": DOWNSTREAM,
    "probing": PROBING,
    "all": DOWNSTREAM + PROBING,
}


def choose_tasks(names: str | Iterable[str] | None) -> list[Task]:
    """The tasks and groups named, in that order and each once. Case and punctuation are ignored."""
    if names is None:
        names = "paper"
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    known = GROUPS | {name: (t,) for t in GROUPS["all"] for name in (t.name, *t.aliases)}
    spellings = {_plain(name): name for name in known}
    chosen: dict[str, Task] = {}
    for name in names:
        if _plain(name) not in spellings:
            # The nearest is sought by plain spelling, and named by its usual one.
            nearest = get_close_matches(_plain(name), spellings, n=1)
            advice = suggestion(spellings[nearest[0]] if nearest else "", known)
            raise InputError(f"SentEval has no task '{name}'. {advice}")
        chosen |= {task.name: task for task in known[spellings[_plain(name)]]}
    if not chosen:
        raise InputError(f"Name at least one task, or one of the groups {', '.join(GROUPS)}.")
    return list(chosen.values())


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
