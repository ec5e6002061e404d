"""Speed and memory of `keras-nli convert`, beside a bare loop of `json.loads` and `json.dumps`.

python benchmarks/reading.py [ROWS...] [--model MODEL]

With a classifier, `predict` and `encode` are measured too.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

KERAS_NLI = str(Path(sys.executable).with_name("keras-nli"))
CONVERT = [KERAS_NLI, "convert"]
BARE_LOOP = """
import json, sys
for line in open(sys.argv[1], encoding="utf-8"):
    sys.stdout.write(json.dumps(json.loads(line)) + "\\n")
"""
READERS = (
    ("bare loop, JSON Lines", [sys.executable, "-c", BARE_LOOP], "pairs.jsonl"),
    ("convert, JSON Lines", CONVERT, "pairs.jsonl"),
    ("convert, CSV", CONVERT, "pairs.csv"),
)
COLUMNS = ("premise", "hypothesis", "label")
PREMISE, HYPOTHESIS = "in a red shirt, crosses a bridge over the river.", "is outdoors."


def write_files(folder: Path, rows: int) -> None:
    with (folder / "pairs.jsonl").open("w") as lines, (folder / "pairs.csv").open("w") as table:
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(COLUMNS)
        for number in range(rows):
            # The comma makes every row of the CSV file a quoted one, which is the slower kind.
            cells = (f"Runner {number}, {PREMISE}", f"Runner {number} {HYPOTHESIS}", "entailment")
            lines.write(json.dumps(dict(zip(COLUMNS, cells, strict=True))) + "\n")
            writer.writerow(cells)


def measure(command: list[str]) -> tuple[float, float]:
    """CPU seconds, start-up included, and peak memory in MiB as Linux reports it.

    A child's peak is never below its parent's, so this script imports nothing large.
    """
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--model")
    arguments = parser.parse_args()
    readers = list(READERS)
    if arguments.model:
        flags = ["--model", arguments.model, "--json", "--input"]
        readers.append(("predict", [KERAS_NLI, "predict", *flags], "pairs.jsonl"))
        readers.append(("encode", [KERAS_NLI, "encode", "--column=premise", *flags], "pairs.jsonl"))
    print(f"{'reader':24}{'rows':>12}{'rows per CPU second':>22}{'peak MiB':>10}")
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), rows)
            for name, command, file in readers:
                seconds, memory = measure([*command, str(Path(folder, file))])
                print(f"{name:24}{rows:12,}{rows / seconds:22,.0f}{memory:10.0f}")


if __name__ == "__main__":
    main()
