"""peak memory, growth with size, and how fast bad input is refused"""

import subprocess
import time
from pathlib import Path
from statistics import median

from .harness import Bench, Command, peak_megabytes, timed


def generated(bench: Bench, flags: str) -> Path:
    folder = bench.fresh()
    timed([bench.binary, "gen", *flags.split(), "-o", folder])
    return folder


def memory(bench: Bench) -> None:
    for puzzle, side, most in [("minesrev", 10_000, 3), ("skandi", 5000, 10)]:
        for density in [0.02, 0.06, 0.12, 0.3]:
            inputs = generated(bench, f"{puzzle} --size {side} --density {density}")
            each = peak_megabytes([bench.binary, "solve", inputs, "-o", bench.fresh()])[0] * 1e6 / side**2
            bench.verdict(f"memory, {puzzle} at {density}", f"{each:.1f} bytes a cell  target {most}", each <= most)
    for puzzle in ["minesrev", "skandi"]:
        for size in ["5000x5000", "1x25000000", "25000000x1", "2x12500000", "12500000x2"]:
            solve: Command = [bench.binary, "solve", generated(bench, f"{puzzle} --size {size} --density 0.3"), "-o"]
            plain, proved = (peak_megabytes([*solve, bench.fresh(), *flags])[0] for flags in ([], ["--certify"]))
            each = (proved - plain) / 25
            bench.verdict(f"--certify, {puzzle} {size}", f"{each:.1f} more bytes a cell  target 8", each <= 8)
    for name, flags, most in [
        ("a 2 GB file", "minesrev --cases 800000", 64),
        ("200,000 files", "skandi --size 9x9 --files 200000", 100),
    ]:
        peak, seconds = peak_megabytes([bench.binary, "solve", generated(bench, flags), "-o", bench.fresh()])
        bench.verdict(f"memory, {name}", f"{peak:.0f} MB in {seconds:.1f} s  target {most} MB", peak <= most)


def report(bench: Bench) -> None:
    output, page = bench.fresh(), bench.fresh()
    bench.solve(generated(bench, "minesrev --size 6x6 --cases 100000 --files 100"), output)
    peak, seconds = peak_megabytes([bench.binary, "report", output, "--html", page])
    figures = f"{seconds:.1f} s, {peak:.0f} MB, page {page.stat().st_size / 1e3:.0f} kB  target 5 s, 100 MB, 2 MB"
    bench.verdict("report, ten million rows", figures, seconds <= 5 and peak <= 100 and page.stat().st_size <= 2e6)


def growth(bench: Bench) -> None:
    for name, small, large, most in [
        ("files", "skandi --size 9x9 --files 2000", "skandi --size 9x9 --files 20000", 12),
        ("cases", "minesrev --cases 20000", "minesrev --cases 200000", 12),
        ("cells, minesrev", "minesrev --size 3162 --density 0.12", "minesrev --size 10000 --density 0.12", 15),
        *(
            (f"cells, skandi at {it}", f"skandi --size 1581 --density {it}", f"skandi --size 5000 --density {it}", 15)
            for it in (0.01, 0.06, 0.15, 0.3, 0.6)
        ),
    ]:
        # Each round times both sizes, as the machine's speed drifts.
        inputs = generated(bench, small), generated(bench, large)
        rounds = [[bench.solve(folder, bench.fresh()) for folder in inputs] for _ in range(bench.runs)]
        factor = median(longer / shorter for shorter, longer in rounds)
        bench.verdict(f"ten times the {name}", f"{factor:.1f}x the time  target {most}x or less", factor <= most)


def refusals(bench: Bench) -> None:
    for name, piece in [
        ("line", b"."),
        ("column", b".\n"),
        ("spaced line", b". "),
        ("spaced board", b". " * 50 + b"\n"),
    ]:
        source = bench.fresh()
        source.write_bytes(piece * (600_000_000 // len(piece)))
        start = time.perf_counter()
        ran = subprocess.run(
            ["sh", "-c", 'ulimit -v 262144; "$0" solve - < "$1"', bench.binary, source], capture_output=True
        )
        seconds = time.perf_counter() - start
        source.unlink()
        bench.verdict(
            f"refusal of an endless {name}", f"{seconds:.2f} s  target 1 s", b"limit" in ran.stderr and seconds <= 1
        )


def run(bench: Bench) -> None:
    for part in (memory, report, growth, refusals):
        if bench.wants(part.__name__):
            part(bench)
