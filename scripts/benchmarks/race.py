"""thirteen workloads beside the fastest of five peers, each with its target"""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from . import boards as b
from .harness import Bench

ONE_CORE_TARGET = 3


class Workload(NamedTuple):
    puzzle: str
    target: float  # the peer's wall time over gridmatch's, both on two cores
    make: Callable[[Random], list[bytes]]


def mines(rng: Random, rows: int, cols: int) -> b.Board:
    return b.scattered(rng, rows, cols, rng.uniform(0.02, 0.30), b".*")


def judge_file(rng: Random, count: int, cols: int = 50) -> bytes:
    """A MINESREV file of boards with 50 rows, at densities from 2% to 30%."""
    return b.minesrev_file([mines(rng, 50, cols) for _ in range(count)])


def game(rng: Random) -> b.Board:
    rows, cols, count = rng.choice([(9, 9, 10), (16, 16, 40), (16, 30, 99)])
    return b.scattered(rng, rows, cols, count / (rows * cols), b".*")


def skandi(rng: Random, rows: int, cols: int, density: float) -> bytes:
    return b.skandi_file(b.scattered(rng, rows, cols, density, b"01"))


def hard_mines(rng: Random) -> list[bytes]:
    noise = {"triangles": 0.03, "honeycomb": 0.007, "dense": 0.003}
    hard = [b.tiled(rng, 1400, b.MINE_PATTERNS[name], noise[name], b".*", False) for name in noise]
    return [b.minesrev_file([view]) for board in hard for view in (board, b.mirrored(board))]


def regular_mines(rng: Random) -> list[bytes]:
    clean = [b.tiled(rng, 2000, pattern, 0, b".*", False) for pattern in b.MINE_PATTERNS.values()]
    return [b.minesrev_file([view]) for board in clean for view in (board, b.mirrored(board))]


def regular_skandi(rng: Random) -> list[bytes]:
    easy = [b.tiled(rng, 2000, b.CLUE_PATTERNS[name], 0.003, b"01", True) for name in ("stairs", "bands")]
    return [b.skandi_file(view) for board in [*easy, b.snake(2000)] for view in (board, b.mirrored(board))]


def hard_skandi(rng: Random) -> list[bytes]:
    hard = [b.tiled(rng, 1400, pattern, 0.003, b"01", True) for pattern in b.CLUE_PATTERNS.values()]
    hard.append(b.scattered(rng, 1400, 1400, 0.06, b"01"))
    return [b.skandi_file(view) for board in hard for view in (board, b.mirrored(board))]


WORKLOADS = {
    "mines-files": Workload("minesrev", 24, lambda r: [judge_file(r, 50) for _ in range(600)]),
    "mines-stream": Workload("minesrev", 45, lambda r: [judge_file(r, 40_000)]),
    "mines-games": Workload("minesrev", 20, lambda r: [b.minesrev_file([game(r) for _ in range(300_000)])]),
    "mines-huge": Workload("minesrev", 25, lambda r: [b.minesrev_file([b.scattered(r, 6000, 6000, 0.12, b".*")])]),
    "mines-hard": Workload("minesrev", 12, hard_mines),
    "mines-regular": Workload("minesrev", 10, regular_mines),
    "mines-weave": Workload("minesrev", 15, lambda r: [b.minesrev_file([b.weave(r, 2000)])]),
    "skandi-files": Workload(
        "skandi",
        10,
        lambda r: [skandi(r, r.randint(420, 500), r.randint(420, 500), 0.65 * (i + 0.5) / 130) for i in range(130)],
    ),
    "skandi-tiny": Workload(
        "skandi",
        16,
        lambda r: [skandi(r, r.randint(8, 25), r.randint(8, 25), r.uniform(0.1, 0.4)) for _ in range(5000)],
    ),
    "skandi-huge": Workload("skandi", 10, lambda r: [skandi(r, 3000, 3000, 0.3)]),
    "skandi-hard": Workload("skandi", 5, hard_skandi),
    "skandi-regular": Workload("skandi", 5, regular_skandi),
    "skandi-sparse": Workload(
        "skandi", 4, lambda r: [skandi(r, 2000, 2000, density / 256) for density in (1, 2, 3, 5, 8, 10)]
    ),
}


def run(bench: Bench) -> None:
    for name, load in WORKLOADS.items():
        if bench.wants(name):
            result = bench.race(load.puzzle, bench.folder(load.make(Random(f"{name} {bench.seed}"))))
            bench.report(name, result, ONE_CORE_TARGET if bench.one_core else load.target)
