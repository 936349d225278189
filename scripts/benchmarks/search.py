"""a random search, then a climb, for the periodic pattern on which gridmatch does worst"""

from dataclasses import dataclass, replace
from random import Random

from .harness import Bench, with_count

SIDE = 700
SYMBOLS = {"minesrev": b".*", "skandi": b"01"}


@dataclass(frozen=True)
class Pattern:
    """Cell (i, j) is set if (slope * i + j) % period is one of the residues. Noise then flips cells."""

    period: int
    slope: int
    residues: frozenset[int]
    noise: float
    transposed: bool

    def __str__(self) -> str:
        i, j = "ji" if self.transposed else "ij"
        return f"({self.slope}{i} + {j}) % {self.period} in {sorted(self.residues)}, noise {self.noise:.2g}"

    def file(self, puzzle: str, side: int, random: Random) -> bytes:
        symbols = SYMBOLS[puzzle]
        line = bytes(symbols[at % self.period in self.residues] for at in range(side + self.period))
        rows = [bytearray(line[self.slope * row % self.period :][:side]) for row in range(side)]
        if self.transposed:
            cells = b"".join(rows)
            rows = [bytearray(cells[col::side]) for col in range(side)]
        for _ in range(round(self.noise * side * side)):
            row, col = random.choice(rows), random.randrange(side)
            row[col] = symbols[row[col] == symbols[0]]
        if puzzle == "skandi":
            rows = [bytearray(b"1" * side), *(bytearray(b"1") + row[1:] for row in rows[1:])]
        board = b"%d %d\n" % (side, side) + b"\n".join(rows) + b"\n"
        return with_count([board]) if puzzle == "minesrev" else board


def random_pattern(random: Random) -> Pattern:
    period = random.randint(2, 40)
    count = max(1, round(period * random.uniform(0.04, 0.3)))
    noise = random.choice([0, 0.0001, 0.001, 0.01])
    return Pattern(
        period, random.randrange(period), frozenset(random.sample(range(period), count)), noise, random.random() < 0.5
    )


def mutated(pattern: Pattern, random: Random) -> Pattern:
    return random.choice(
        [
            replace(pattern, slope=random.randrange(pattern.period)),
            replace(pattern, residues=pattern.residues ^ {random.randrange(pattern.period)}),
            replace(pattern, noise=10 ** random.uniform(-5, -1.5)),
        ]
    )


def run(bench: Bench) -> None:
    for puzzle in filter(bench.wants, SYMBOLS):
        quick, ratios = replace(bench, runs=1, paths=bench.paths + 10**6), dict[Pattern, float]()
        for step in range(40 * bench.runs):
            parents = sorted(ratios, key=ratios.__getitem__)[:5]
            is_climbing = step >= 25 * bench.runs
            pattern = (
                mutated(bench.random.choice(parents), bench.random) if is_climbing else random_pattern(bench.random)
            )
            ratios[pattern] = quick.race(puzzle, quick.folder([pattern.file(puzzle, SIDE, bench.random)])).ratio
        bench.paths = quick.paths
        for pattern in sorted(ratios, key=ratios.__getitem__)[:4]:
            inputs = bench.folder([pattern.file(puzzle, 2 * SIDE, bench.random)])
            bench.report(f"{puzzle}: {pattern}\n{'':34}", bench.race(puzzle, inputs), 1)
