"""the race's neighbours and every interface; each must be twice as fast as a peer that needs 20 ms"""

import gzip
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from . import race
from .harness import FIELD, Bench, timed

FAMILIES = {
    "minesrev": ["triangles", "honeycomb", "dense"],
    "skandi": ["stairs", "bands", "knight", "lattice"],
}


def transposed(file: bytes) -> bytes:
    lines = file.splitlines()
    header = next(at for at, line in enumerate(lines) if b" " in line)
    rows = [bytes(column) for column in zip(*lines[header + 1 :], strict=True)]
    return b"\n".join([*lines[:header], b"%d %d" % (len(rows), len(rows[0])), *rows, b""])


def single_boards(bench: Bench, puzzle: str) -> Iterator[tuple[str, Callable[[], bytes]]]:
    side = 3000 if puzzle == "minesrev" else 2000
    for density in [0.0001, 0.002, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999]:
        yield f"density {density}", partial(bench.file, puzzle, side, side, density=density)
    for family in ["empty", "full", "checker", "snake", "spiral"]:
        yield family, partial(bench.file, puzzle, side, side, family=family)
    for narrow in [1, 2, 3, 10, 65, 129]:
        long = side * side // max(narrow, 2)
        yield f"tall, {narrow} wide", partial(bench.file, puzzle, long, narrow, density=0.15)
        yield f"wide, {narrow} tall", partial(bench.file, puzzle, narrow, long, density=0.15)
    for family in FAMILIES[puzzle]:
        for noise in [0, 0.0003, 0.01, 0.05]:
            yield f"{family}, noise {noise}", partial(bench.file, puzzle, 1200, 1200, family=family, density=noise)
        yield f"{family}, transposed", partial(transposed, bench.file(puzzle, 1200, 1200, family=family))


def interfaces(bench: Bench, name: str) -> None:
    """The peer reads only plain files, so it keeps them while gridmatch takes each other form."""
    load = race.WORKLOADS[name]
    files = load.make(bench.random)
    plain, earlier = bench.folder(files), bench.fresh()
    crlf = bench.folder([file.replace(b"\n", b"\r\n") for file in files])
    gzipped = bench.folder([gzip.compress(file, 1) for file in files], ".in.gz")
    zipped = Path(shutil.make_archive(str(bench.fresh()), "zip", plain))

    def rerun(output: Path) -> float:
        time = bench.solve(plain, earlier)
        shutil.copytree(earlier, output)
        return time

    def stdin(output: Path) -> float:
        output.mkdir()
        return timed([bench.binary, "solve", "-"], plain / "0.in", output / "0.out")

    def avx2(output: Path) -> float:
        os.environ["GRIDMATCH_SIMD"] = "avx2"
        time = bench.solve(plain, output)
        del os.environ["GRIDMATCH_SIMD"]
        return time

    forms: dict[str, Callable[[Path], float]] = {"rerun": rerun, "AVX2 only": avx2}
    forms |= {form: partial(bench.solve, path) for form, path in [("CRLF", crlf), ("gzip", gzipped), ("zip", zipped)]}
    forms |= {"stdin": stdin} if len(files) == 1 else {}
    for form, ours in forms.items():
        bench.report(f"{name}, {form}", bench.race(load.puzzle, plain, ours))
    slowdown = bench.median_of(lambda: bench.solve(crlf, bench.fresh()) / bench.solve(plain, bench.fresh()))
    bench.verdict(f"{name}, CRLF over LF", f"{slowdown:.2f}x  target 1.2x or less", slowdown <= 1.2)


def start_up(bench: Bench, puzzle: str, what: str, content: bytes) -> None:
    source, peer = bench.folder([content]) / "0.in", bench.peer(FIELD[puzzle][0])
    rounds = [(timed([bench.binary, "solve", "-"], source), timed([peer], source)) for _ in range(40 * bench.runs)]
    ours, theirs = (sorted(side)[len(side) // 2] for side in zip(*rounds, strict=True))
    print(f"{f'{puzzle}, {what} on stdin':34} gridmatch {ours:.2f} ms  peer {theirs:.2f} ms")


def run(bench: Bench) -> None:
    for puzzle in FAMILIES:
        for name, make in single_boards(bench, puzzle):
            if bench.wants(f"{puzzle}, {name}"):
                bench.report(f"{puzzle}, {name}", bench.race(puzzle, bench.folder([make()])))
    if bench.wants("many boards 65 wide"):
        boards = race.judge_file(bench.random, 30_000, 65)
        bench.report("many boards 65 wide", bench.race("minesrev", bench.folder([boards])))
    if bench.wants("one giant among tiny files"):
        files = [
            bench.file("skandi", 3000, 3000, density=0.3),
            *race.WORKLOADS["skandi-tiny"].make(bench.random)[:2000],
        ]
        bench.report("one giant among tiny files", bench.race("skandi", bench.folder(files)))
    for name in ["mines-files", "mines-stream", "mines-games", "mines-huge", "skandi-files", "skandi-tiny"]:
        if bench.wants(name):
            interfaces(bench, name)
    if bench.wants("stdin"):
        start_up(bench, "minesrev", "a judge's file", race.judge_file(bench.random, 50))
        start_up(bench, "skandi", "a judge's file", bench.file("skandi", 500, 500, density=0.3))
        start_up(bench, "skandi", "a 9x9 board", bench.file("skandi", 9, 9, density=0.3))
