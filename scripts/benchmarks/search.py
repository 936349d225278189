"""a random search, then a climb, for the periodic patterns on which gridmatch does worst"""

from dataclasses import dataclass, replace
from random import Random
from statistics import median

from . import boards
from .harness import Bench

SIDE = 700
SYMBOLS = {"minesrev": b".*", "skandi": b"01"}
# Four times the cells may take this many times as long.
MOST_GROWTH = 6


@dataclass(frozen=True)
class Pattern:
    """A tile of set `cells`, repeated over the board. Noise then flips cells.

    Each band of tiles starts `shift` columns further into the tile than the band above. So a tile of one row
    is the formula `(shift * i + j) % cols in residues`, and a tile with no shift repeats squarely.
    """

    rows: int
    cols: int
    shift: int
    cells: frozenset[tuple[int, int]]
    noise: float
    transposed: bool

    def __str__(self) -> str:
        tile = f"{self.rows}x{self.cols} tile {sorted(self.cells)}, shift {self.shift}"
        return f"{tile}, noise {self.noise:.2g}{', transposed' if self.transposed else ''}"

    def file(self, puzzle: str, side: int, random: Random) -> bytes:
        symbols = SYMBOLS[puzzle]
        tile = [bytes(symbols[(i, j) in self.cells] for j in range(self.cols)) for i in range(self.rows)]
        lines = [line * (side // self.cols + 2) for line in tile]
        rows = [bytearray(lines[i % self.rows][i // self.rows * self.shift % self.cols :][:side]) for i in range(side)]
        if self.transposed:
            cells = b"".join(rows)
            rows = [bytearray(cells[col::side]) for col in range(side)]
        for _ in range(round(self.noise * side * side)):
            row, col = random.choice(rows), random.randrange(side)
            row[col] = symbols[row[col] == symbols[0]]
        board = [bytes(row) for row in rows]
        return boards.minesrev_file([board]) if puzzle == "minesrev" else boards.skandi_file(board)


def random_pattern(random: Random) -> Pattern:
    if random.random() < 0.5:
        rows, cols = 1, random.randint(2, 40)
        shift = random.randrange(cols)
    else:
        rows, cols, shift = random.randint(2, 12), random.randint(2, 12), 0
    count = max(1, round(rows * cols * random.uniform(0.04, 0.3)))
    cells = frozenset(divmod(at, cols) for at in random.sample(range(rows * cols), count))
    return Pattern(rows, cols, shift, cells, random.choice([0, 0.0003, 0.001, 0.01]), random.random() < 0.5)


def mutated(pattern: Pattern, random: Random) -> Pattern:
    return random.choice(
        [
            replace(pattern, shift=random.randrange(pattern.cols)),
            replace(pattern, cells=pattern.cells ^ {(random.randrange(pattern.rows), random.randrange(pattern.cols))}),
            replace(pattern, noise=10 ** random.uniform(-5, -1.5)),
        ]
    )


def examine(bench: Bench, puzzle: str, pattern: Pattern) -> None:
    """Races a larger board of the pattern, and looks for a cliff: time that grows much faster than the cells."""
    small, large = (bench.folder([pattern.file(puzzle, times * SIDE, bench.random)]) for times in (2, 4))
    print(f"{puzzle}: {pattern}")
    bench.report(f"{puzzle}, {2 * SIDE}x{2 * SIDE}", bench.race(puzzle, small))
    growth = median(bench.solve(large, bench.fresh()) / bench.solve(small, bench.fresh()) for _ in range(bench.runs))
    figures = f"{growth:.1f}x the time  target {MOST_GROWTH}x or less"
    bench.verdict(f"{puzzle}, four times the cells", figures, growth <= MOST_GROWTH)


def run(bench: Bench) -> None:
    for puzzle in filter(bench.wants, SYMBOLS):
        quick, ratios, times = (
            replace(bench, runs=1, paths=bench.paths + 10**6),
            dict[Pattern, float](),
            dict[Pattern, float](),
        )
        for step in range(40 * bench.runs):
            # Half of the climb is for the lowest ratio, and half for the longest time, where a cliff would be.
            parents = sorted(ratios, key=ratios.__getitem__)[:3] + sorted(times, key=times.__getitem__)[-3:]
            is_climbing = step >= 25 * bench.runs
            pattern = (
                mutated(bench.random.choice(parents), bench.random) if is_climbing else random_pattern(bench.random)
            )
            result = quick.race(puzzle, quick.folder([pattern.file(puzzle, SIDE, bench.random)]))
            ratios[pattern], times[pattern] = result.ratio, result.ours
        bench.paths = quick.paths
        for pattern in dict.fromkeys(parents):
            examine(bench, puzzle, pattern)
