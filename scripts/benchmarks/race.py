"""nine workloads beside the fastest peer, each with its target"""

from collections.abc import Callable
from typing import NamedTuple

from .harness import Bench, with_count


class Workload(NamedTuple):
    puzzle: str
    target: float
    make: Callable[[Bench], list[bytes]]


def judge_boards(bench: Bench, count: int, cols: int = 50) -> list[bytes]:
    """Boards of 50 rows, at densities from 2% to 30%, shuffled."""
    densities = [0.02 + 0.28 * (step + 0.5) / 50 for step in range(50)]
    boards = [board for it in densities for board in bench.boards("minesrev", 50, cols, count // 50, density=it)]
    bench.random.shuffle(boards)
    return boards


def judge_files(bench: Bench) -> list[bytes]:
    boards = judge_boards(bench, 30_000)
    return [with_count(boards[at : at + 50]) for at in range(0, len(boards), 50)]


def games(bench: Bench) -> list[bytes]:
    sizes = [(9, 9, 10), (16, 16, 40), (16, 30, 99)]
    boards = [
        it
        for rows, cols, mines in sizes
        for it in bench.boards("minesrev", rows, cols, 100_000, density=mines / rows / cols)
    ]
    bench.random.shuffle(boards)
    return [with_count(boards)]


def hard(bench: Bench, puzzle: str, families: list[str]) -> list[bytes]:
    return [bench.file(puzzle, 1400, 1400, family=it, mirror=mirror) for it in families for mirror in (False, True)]


def official(bench: Bench) -> list[bytes]:
    sides = [(bench.random.randint(420, 500), bench.random.randint(420, 500)) for _ in range(130)]
    return [bench.file("skandi", *size, density=0.65 * (at + 0.5) / 130) for at, size in enumerate(sides)]


def tiny(bench: Bench) -> list[bytes]:
    sizes = [(bench.random.randint(8, 25), bench.random.randint(8, 25)) for _ in range(250)]
    return [it for size in sizes for it in bench.boards("skandi", *size, 20, density=bench.random.uniform(0.1, 0.4))]


def hard_skandi(bench: Bench) -> list[bytes]:
    sparse = [bench.file("skandi", 1400, 1400, density=0.06) for _ in range(2)]
    return hard(bench, "skandi", ["stairs", "bands", "knight", "lattice"]) + sparse


WORKLOADS = {
    "mines-files": Workload("minesrev", 10, judge_files),
    "mines-stream": Workload("minesrev", 20, lambda bench: [with_count(judge_boards(bench, 40_000))]),
    "mines-games": Workload("minesrev", 10, games),
    "mines-huge": Workload("minesrev", 10, lambda bench: [bench.file("minesrev", 6000, 6000, density=0.12)]),
    "mines-hard": Workload("minesrev", 4, lambda bench: hard(bench, "minesrev", ["triangles", "honeycomb", "dense"])),
    "skandi-files": Workload("skandi", 4, official),
    "skandi-tiny": Workload("skandi", 10, tiny),
    "skandi-huge": Workload("skandi", 4, lambda bench: [bench.file("skandi", 3000, 3000, density=0.3)]),
    "skandi-hard": Workload("skandi", 2, hard_skandi),
}


def run(bench: Bench) -> None:
    for name, load in WORKLOADS.items():
        if bench.wants(name):
            result = bench.race(load.puzzle, bench.folder(load.make(bench)))
            bench.report(name, result, 2 if bench.one_core else load.target)
