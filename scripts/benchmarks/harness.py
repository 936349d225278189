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
FIELD = {
    "minesrev": ["minesrev_lemon", "minesrev_lemon_primed"],
    "skandi": ["skandi_push_relabel", "skandi_early_exit", "skandi_btf"],
}
# gridmatch must be FLOOR times as fast as the fastest peer wherever that peer needs FLOOR_FROM milliseconds.
FLOOR, FLOOR_FROM = 2, 20

Command = Sequence[str | Path]


class Result(NamedTuple):
    """Median milliseconds, and the median of the peer's time over gridmatch's in the same round."""

    ours: float
    peer: float
    read: float
    ratio: float
    peer_name: str


def timed(command: Command, stdin: Path | None = None, stdout: Path | None = None) -> float:
    with open(stdin or os.devnull, "rb") as source, open(stdout or os.devnull, "wb") as sink:
        start = time.perf_counter()
        ran = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE)
        milliseconds = 1e3 * (time.perf_counter() - start)
    if ran.returncode:
        sys.exit(f"{command[:3]} failed: {ran.stderr.decode()}")
    return milliseconds


def peak_megabytes(command: Command) -> tuple[float, float]:
    """The peak resident memory and the seconds. GNU time forks from a small process, unlike Python."""
    ran = subprocess.run(
        ["time", "-f", "%M %e", *command], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    kilobytes, seconds = ran.stderr.split()[-2:]
    return int(kilobytes) * 1024 / 1e6, float(seconds)


def with_count(boards: Sequence[bytes]) -> bytes:
    return b"%d\n" % len(boards) + b"".join(boards)


@dataclass
class Bench:
    binary: Path
    work: Path
    seed: int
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

    def peer(self, name: str) -> Path:
        binary = self.work / name
        if not binary.exists():
            flags: Command = ["-O3", "-march=native", "-std=c++17", "-w", "-static", "-include", PEERS / "redirect.hpp"]
            libraries = [f"-l{library}" for library in ("lemon", "btf") if library in name]
            subprocess.run(["g++", *flags, PEERS / f"{name}.cpp", *libraries, "-o", binary], check=True)
        return binary

    def time_peer(self, name: str, files: Sequence[Path], output: Path) -> float:
        """The peer gets a process for each file, on every core."""
        pairs = self.fresh()
        pairs.write_text("".join(f"{file}\0{output}/{file.stem}.out\0" for file in files))
        return timed(["xargs", "-0", "-n2", f"-P{len(os.sched_getaffinity(0))}", self.peer(name)], pairs)

    def median_of(self, measure: Callable[[], float]) -> float:
        return median([measure() for _ in range(self.runs + 1)][1:])

    def solve(self, inputs: Path, output: Path, *flags: str) -> float:
        return timed([self.binary, "solve", inputs, "-o", output, *flags])

    def race(self, puzzle: str, inputs: Path, ours: Callable[[Path], float] | None = None) -> Result:
        """Alternates gridmatch, the fastest peer on these inputs, and `cat`. `ours` gets the folder to answer into."""
        files = sorted(inputs.iterdir(), key=lambda path: int(path.stem))
        heats = range(min(2, self.runs))
        peer = min(FIELD[puzzle], key=lambda name: min(self.time_peer(name, files, self.folder([])) for _ in heats))
        rounds = []
        for _ in range(self.runs + 1):
            mine, theirs = self.fresh(), self.folder([])
            our_time = ours(mine) if ours else self.solve(inputs, mine)
            rounds.append((our_time, self.time_peer(peer, files, theirs), timed(["cat", *files])))
            for answer in theirs.iterdir():
                if (mine / answer.name).read_bytes() != answer.read_bytes():
                    sys.exit(f"WRONG: {answer.name} differs from the peer's")
        our_times, peer_times, read_times = zip(*rounds[1:], strict=True)
        ratio = median(their / our for our, their, _ in rounds[1:])
        return Result(median(our_times), median(peer_times), median(read_times), ratio, peer.partition("_")[2])

    def report(self, name: str, result: Result, target: float | None = None) -> None:
        """Without a target, the floor applies."""
        if target is None:
            target = FLOOR if result.peer >= FLOOR_FROM else 0
        times = f"gridmatch {result.ours:7.1f} ms  {result.peer_name:12} {result.peer:7.1f} ms"
        goal = f"target {target:g}x" if target else "no target"
        figures = f"{times}  read {result.read:5.1f} ms  ratio {result.ratio:5.1f}x  {goal}"
        self.verdict(name, figures, result.ratio >= target)
