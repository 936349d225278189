#!/usr/bin/env python3
"""Measures how often `gridmatch report --fail-above 20` is wrong, on real reruns.

  measure-gate.py DIR record idle            stores reruns of some small datasets; repeat it to add more
  measure-gate.py DIR record loaded --busy   the same, beside two busy processes for each core
  measure-gate.py DIR judge                  compares random pairs of the stored runs, and prints the rates

A pair of reruns must pass. It must fail once any one group that holds a tenth of the time is made twice as slow
in the later run's table. The groups are the whole run, each puzzle and each size.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from pathlib import Path
from random import Random

PAIRS = 50
STAGES = ("parse_ns", "solve_ns", "write_ns")
MODES = {"once": [], "repeat": ["--repeat", "3"]}
DATASETS = {
    "games": [
        f"minesrev --size {size} --density 0.15 --cases 2000 --files 2" for size in ("16x30", "50x50", "100x100")
    ],
    "mixed": [
        "skandi --size 50 --files 40",
        "skandi --size 500 --files 10",
        "minesrev --size 50 --cases 20 --files 4",
        "minesrev --size 500 --cases 50 --files 4",
    ],
    "many-sizes": [f"minesrev --size {rows}x{2 * rows} --cases 60" for rows in range(10, 300, 10)],
    "sweep": ["skandi --size 64,128,256 --density 0.01,0.06,0.3 --files 16"],
    # Harder than the manual advises: each size is a single board.
    "lone-boards": [f"skandi --size {side} --density 0.1" for side in (5, 20, 60, 100, 150, 200, 250, 300, 400, 600)],
}
BUSY = "data = bytearray(1 << 24)\nwhile True: data.reverse(); sum(range(100_000))"


def record(binary: Path, store: Path, condition: str, runs: int, is_busy: bool) -> None:
    for dataset, recipes in DATASETS.items():
        for index, recipe in enumerate(recipes):
            if not (folder := store / "inputs" / dataset / str(index)).exists():
                subprocess.run([binary, "gen", *recipe.split(), "-q", "-o", folder], check=True)
    load = [subprocess.Popen([sys.executable, "-c", BUSY]) for _ in range(2 * (os.cpu_count() or 1) * is_busy)]
    try:
        for dataset, mode in [(dataset, mode) for dataset in DATASETS for mode in MODES] * runs:
            series = store / "runs" / dataset / mode / condition
            with tempfile.TemporaryDirectory() as output:
                inputs = store / "inputs" / dataset
                subprocess.run([binary, "solve", inputs, "-q", "-o", output, *MODES[mode]], check=True)
                unneeded = shutil.ignore_patterns("[0-9]*", ".*", "samples.csv")
                shutil.copytree(output, series / f"{len(list(series.glob('*'))):03}", ignore=unneeded)
    finally:
        for process in load:
            process.kill()


class Table:
    """A stored results.csv. The datasets' names need no quoting."""

    def __init__(self, run: Path) -> None:
        self.header, *self.lines = (run / "results.csv").read_text().splitlines()
        self.doubled: list[str] = []
        self.times = Counter[str]()
        self.members = defaultdict[str, set[int]](set)
        for index, row in enumerate(csv.DictReader([self.header, *self.lines])):
            for group in "all", row["puzzle"], f"{row['puzzle']} {row['rows']}x{row['cols']}":
                self.times[group] += sum(int(row[stage]) for stage in STAGES)
                self.members[group].add(index)
            self.doubled.append(",".join(str(2 * int(row[name])) if name in STAGES else row[name] for name in row))


read_table = lru_cache(Table)


def slowed_copies(baseline: Path, run: Path) -> Iterator[Path]:
    """A copy of the run for each group that holds a tenth of the baseline's time, with that group's times doubled."""
    times, table = read_table(baseline).times, read_table(run)
    # A puzzle that is the whole run counts once.
    for slowed in {frozenset(table.members[group]) for group in times if 10 * times[group] >= times["all"]}:
        lines = [table.doubled[index] if index in slowed else line for index, line in enumerate(table.lines)]
        with tempfile.TemporaryDirectory() as copy:
            shutil.copy(run / "run.json", copy)
            (Path(copy) / "results.csv").write_text("\n".join([table.header, *lines]))
            yield Path(copy)


@dataclass
class Rates:
    reruns: int = 0
    false_alarms: int = 0
    slowdowns: int = 0
    caught: int = 0

    def __str__(self) -> str:
        return f"{self.false_alarms:3} false alarms in {self.reruns:3}, {self.caught:4} caught of {self.slowdowns:4}"


def fails(binary: Path, baseline: Path, run: Path) -> bool:
    ran = subprocess.run([binary, "report", run, "--baseline", baseline, "--fail-above", "20"], capture_output=True)
    if ran.returncode not in (0, 1):
        sys.exit(ran.stderr.decode())
    return ran.returncode == 1


def judge(binary: Path, store: Path) -> None:
    conditions = sorted({path.name for path in store.glob("runs/*/*/*")})
    for mode in MODES:
        for first, second in combinations_with_replacement(conditions, 2):
            for dataset in DATASETS:
                before, after = (sorted((store / "runs" / dataset / mode / it).iterdir()) for it in (first, second))
                pairs = sorted(
                    {pair for old in before for new in after if old != new for pair in [(old, new), (new, old)]}
                )
                rates = Rates()
                for baseline, run in Random(1).sample(pairs, min(PAIRS, len(pairs))):
                    rates.reruns += 1
                    rates.false_alarms += fails(binary, baseline, run)
                    for slowed in slowed_copies(baseline, run):
                        rates.slowdowns += 1
                        rates.caught += fails(binary, baseline, slowed)
                print(f"{mode:7} {first + ' with ' + second:22} {dataset:12} {rates}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[1] / "target/release/gridmatch")
    parser.add_argument("store", type=Path, metavar="DIR")
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record")
    recording.add_argument("condition", help="a name for the machine's state, such as idle")
    recording.add_argument("--runs", type=int, default=50)
    recording.add_argument("--busy", action="store_true")
    commands.add_parser("judge")
    args = parser.parse_args()
    if args.command == "record":
        record(args.binary, args.store, args.condition, args.runs, args.busy)
    else:
        judge(args.binary, args.store)


if __name__ == "__main__":
    main()
