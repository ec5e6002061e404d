"""Medians, ratios and verdicts, as JSON and as Markdown."""

import platform
import re
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.speed.runner import Result
from benchmarks.speed.workload import THREADS
from benchmarks.speed.works import Target, Work

Json = dict[str, Any]


def summary(works: Mapping[str, Work], results: Mapping[str, Mapping[str, Result]]) -> Json:
    return {
        "processor": _processor(),
        "threads": THREADS,
        "versions": _versions("keras-nli", "tensorflow", "keras", "torch", "onnxruntime"),
        "works": {name: _work(works[name], found) for name, found in results.items()},
    }


def _work(work: Work, results: Mapping[str, Result]) -> Json:
    medians = {name: median(result.rates) for name, result in results.items() if result.rates}
    contenders = {
        name: {
            "median": medians.get(name),
            "rates": result.rates,
            "peak_bytes": result.peak_bytes,
            "remark": result.remark,
        }
        for name, result in results.items()
    }
    targets = [_verdict(target, medians) for target in work.targets]
    return {"title": work.title, "item": work.item, "contenders": contenders, "targets": targets}


def _verdict(target: Target, medians: Mapping[str, float]) -> Json:
    peers = [name for name in medians if name.startswith(target.peers)]
    peer = max(peers, key=medians.__getitem__, default=target.peers)
    measured = {target.contender, peer} <= medians.keys()
    ratio = medians[target.contender] / medians[peer] if measured else None
    met = None if ratio is None else ratio >= target.ratio
    names = {"contender": target.contender, "peer": peer}
    return names | {"ratio": ratio, "target": target.ratio, "met": met}


def markdown(found: Json) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in found["versions"].items())
    parts = [f"{found['processor']}, {found['threads']} threads; {versions}."]
    works = found["works"].values()
    headers = ["Work", "Contender", "Best peer", "Ratio", "Target", "Met"]
    if rows := [_target_row(work, target) for work in works for target in work["targets"]]:
        parts.append(_table(headers, rows))
    for work in works:
        parts += [f"### {work['title']}", _work_table(work)]
    return "\n\n".join(parts)


def _target_row(work: Json, target: Json) -> list[str]:
    ratio = "" if target["ratio"] is None else f"{target['ratio']:.2f}"
    met = {True: "yes", False: "no", None: "not run"}[target["met"]]
    names = [work["title"], target["contender"], target["peer"]]
    return [*names, ratio, f"{target['target']:.2f}", met]


def _work_table(work: Json) -> str:
    first = next(iter(work["contenders"].values()))["median"]

    def figures(result: Json) -> list[str]:
        if not result["rates"]:
            return [""] * 5
        return [
            _figure(result["median"]),
            f"{_figure(min(result['rates']))} to {_figure(max(result['rates']))}",
            f"{1000 / result['median']:.2f}",
            f"{first / result['median']:.2f}",
            f"{result['peak_bytes'] / 2**20:,.0f}",
        ]

    rate = f"{work['item'].capitalize()}/s"
    return _table(
        ["Contender", rate, "Spread", "ms each", "First row ÷ this", "Peak MiB", "Remark"],
        ([name, *figures(found), found["remark"]] for name, found in work["contenders"].items()),
    )


def _figure(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.1f}"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(row)} |" for row in [headers, *rows])
    return "\n".join([head, "|---" * len(headers) + "|", *body])


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.machine()


def _versions(*packages: str) -> dict[str, str]:
    versions = {}
    for package in packages:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            continue
    return versions
