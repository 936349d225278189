"""Making inputs, timing whole processes, and comparing gridmatch with a peer."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

PEERS = Path(__file__).parent / "peers"
FASTEST = {"minesrev": "minesrev_lemon", "skandi": "skandi_push_relabel"}

Command = Sequence[str | Path]


class Result(NamedTuple):
    """Median milliseconds, and the median of the peer's time over gridmatch's in the same round."""

    ours: float
    peer: float
    read: float
    ratio: float


def timed(command: Command, stdin: Path | None = None, stdout: Path | None = None) -> float:
    with open(stdin or os.devnull, "rb") as source, open(stdout or os.devnull, "wb") as sink:
        start = time.perf_counter()
        ran = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE)
        milliseconds = 1e3 * (time.perf_counter() - start)
    if ran.returncode:
        sys.exit(f"{command[:3]} failed: {ran.stderr.decode()}")
    return milliseconds


def with_count(boards: Sequence[bytes]) -> bytes:
    return b"%d\n" % len(boards) + b"".join(boards)


@dataclass
class Bench:
    binary: Path
    work: Path
    random: Random
    runs: int
    one_core: bool
    only: list[str]
    missed: list[str] = field(default_factory=list)
    paths: int = 0

    def wants(self, name: str) -> bool:
        return not self.only or any(word in name for word in self.only)

    def verdict(self, name: str, figures: str, is_met: bool) -> None:
        print(f"{name:34} {figures}  {'met' if is_met else 'MISSED'}", flush=True)
        if not is_met:
            self.missed.append(name)

    def fresh(self) -> Path:
        """A path not used before. Nothing is deleted on the way, as that slows the next files down."""
        self.paths += 1
        return self.work / str(self.paths)

    def boards(self, puzzle: str, rows: int, cols: int, count: int = 1, **flags: object) -> list[bytes]:
        """Boards from `gridmatch gen`, each with its size line."""
        options = [
            f"--{name}" if value is True else f"--{name}={value}" for name, value in flags.items() if value is not False
        ]
        seed = self.random.randrange(2**64)
        gen: Command = [
            self.binary,
            "gen",
            puzzle,
            f"--size={rows}x{cols}",
            f"--cases={count}",
            f"--seed={seed}",
            *options,
        ]
        text = subprocess.run(gen, check=True, capture_output=True).stdout
        each = len(f"{rows} {cols}\n") + rows * (cols + 1)
        return [text[at : at + each] for at in range(len(text) - count * each, len(text), each)]

    def file(self, puzzle: str, rows: int, cols: int, **flags: object) -> bytes:
        """A file of one board, in the judge's format."""
        boards = self.boards(puzzle, rows, cols, 1, **flags)
        return with_count(boards) if puzzle == "minesrev" else boards[0]

    def folder(self, files: Sequence[bytes], suffix: str = ".in") -> Path:
        folder = self.fresh()
        folder.mkdir()
        for index, content in enumerate(files):
            (folder / f"{index}{suffix}").write_bytes(content)
        return folder

    def peer(self, puzzle: str) -> Path:
        binary = self.work / FASTEST[puzzle]
        if not binary.exists():
            flags: Command = ["-O3", "-march=native", "-std=c++17", "-w", "-static", "-include", PEERS / "redirect.hpp"]
            libraries = ["-llemon"] if puzzle == "minesrev" else []
            subprocess.run(["g++", *flags, PEERS / f"{FASTEST[puzzle]}.cpp", *libraries, "-o", binary], check=True)
        return binary

    def median_of(self, measure: Callable[[], float]) -> float:
        return median([measure() for _ in range(self.runs + 1)][1:])

    def solve(self, inputs: Path, output: Path, *flags: str) -> float:
        return timed([self.binary, "solve", inputs, "-o", output, *flags])

    def race(self, puzzle: str, inputs: Path, ours: Callable[[Path], float] | None = None) -> Result:
        """Alternates gridmatch, the peer on every core, and `cat`. `ours` gets the folder to answer into."""
        files = sorted(inputs.iterdir(), key=lambda path: int(path.stem))
        xargs: Command = ["xargs", "-0", "-n2", f"-P{len(os.sched_getaffinity(0))}", self.peer(puzzle)]
        rounds = []
        for _ in range(self.runs + 1):
            mine, theirs, pairs = self.fresh(), self.folder([]), self.fresh()
            pairs.write_text("".join(f"{file}\0{theirs}/{file.stem}.out\0" for file in files))
            our_time = ours(mine) if ours else self.solve(inputs, mine)
            rounds.append((our_time, timed(xargs, pairs), timed(["cat", *files])))
            for answer in theirs.iterdir():
                if (mine / answer.name).read_bytes() != answer.read_bytes():
                    sys.exit(f"WRONG: {answer.name} differs from the peer's")
        our_times, peer_times, read_times = zip(*rounds[1:], strict=True)
        ratio = median(peer / our for our, peer, _ in rounds[1:])
        return Result(median(our_times), median(peer_times), median(read_times), ratio)

    def report(self, name: str, result: Result, target: float) -> None:
        times = f"gridmatch {result.ours:7.1f} ms  peer {result.peer:7.1f} ms  read {result.read:5.1f} ms"
        self.verdict(name, f"{times}  ratio {result.ratio:5.1f}x  target {target:g}x", result.ratio >= target)
