"""200,000 boards in each kind of container, --resume, an open pipe, and 2 GB streams"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from . import boards, race
from .harness import Bench, Command, peak_megabytes, timed

BOARDS = 200_000


def record(number: int, board: boards.Board) -> bytes:
    return json.dumps({"id": number, "board": [row.decode() for row in board]}).encode() + b"\n"


def compare(bench: Bench, name: str, first: Callable[[], float], second: Callable[[], float], most: float) -> None:
    """Each round times both, as the machine's speed drifts."""
    rounds = [(first(), second()) for _ in range(bench.runs + 1)][1:]
    ratio, times = median(a / b for a, b in rounds), [median(side) for side in zip(*rounds, strict=True)]
    figures = f"{times[0]:.0f} ms against {times[1]:.0f} ms  {ratio:.2f}x  target {most:g}x or less"
    bench.verdict(name, figures, ratio <= most)


def resume(bench: Bench, folder: Path) -> None:
    """A fresh run writes 200,000 files, so it is timed only once."""
    output = bench.fresh()
    fresh = bench.solve(folder, output)
    compare(bench, "--resume against a fresh run", lambda: bench.solve(folder, output, "--resume"), lambda: fresh, 0.25)
    peak = peak_megabytes([bench.binary, "solve", folder, "-o", output, "--resume"])[0]
    bench.verdict("--resume, memory", f"{peak:.0f} MB  target 100 MB", peak <= 100)


def tar(bench: Bench, folder: Path) -> None:
    archive = bench.fresh().with_suffix(".tar.zst")
    timed(["tar", "--zstd", "-cf", archive, "-C", folder, "."])
    compare(
        bench,
        ".tar.zst against its folder",
        lambda: bench.solve(archive, bench.fresh(), "--no-answers"),
        lambda: bench.solve(folder, bench.fresh(), "--no-answers"),
        1,
    )


def jsonl(bench: Bench, games: list[boards.Board]) -> None:
    records = bench.folder([b"".join(record(*numbered) for numbered in enumerate(games))], ".jsonl")
    text = bench.folder([boards.minesrev_file(games)])
    compare(
        bench,
        "JSON Lines against one text file",
        lambda: bench.solve(records, bench.fresh()),
        lambda: bench.solve(text, bench.fresh()),
        3,
    )


def pipe(bench: Bench, name: str, cases: list[bytes], *flags: str) -> None:
    """Sends a case, waits for its answer, and only then sends the next."""
    command: Command = [bench.binary, "solve", "-", *flags]
    trips = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as solver:
        assert solver.stdin and solver.stdout
        for case in cases:
            start = time.perf_counter()
            solver.stdin.write(case)
            solver.stdin.flush()
            solver.stdout.readline()
            trips.append(1e6 * (time.perf_counter() - start))
    if solver.returncode:
        sys.exit(f"{command} failed")
    bench.verdict(f"round trip, {name}", f"{median(trips):.0f} µs  target 100 µs", median(trips) <= 100)


def stream(bench: Bench, name: str, cases: list[bytes], *flags: str) -> None:
    piece = bench.fresh()
    copies = 2 * 10**9 // piece.write_bytes(b"".join(cases)) + 1
    script = 'yes "$1" | head -n "$2" | xargs -d "\\n" cat | { shift 2; "$@"; }'
    solve: Command = [bench.binary, "solve", "-", *flags]
    peak, seconds = peak_megabytes(["sh", "-c", script, "sh", piece, str(copies), *solve])
    bench.verdict(f"2 GB stream, {name}", f"{peak:.0f} MB in {seconds:.1f} s  target 64 MB", peak <= 64)


def run(bench: Bench) -> None:
    games = [race.game(bench.random) for _ in range(BOARDS)]
    if bench.wants("jsonl"):
        jsonl(bench, games)
    some = games[:20_000]
    forms = [
        ("text", [boards.body(game) for game in some], []),
        ("JSON Lines", [record(*numbered) for numbered in enumerate(some)], ["--jsonl"]),
    ]
    for part in (pipe, stream):
        for name, cases, flags in forms if bench.wants(part.__name__) else []:
            part(bench, name, cases, *flags)
    if parts := [part for part in (tar, resume) if bench.wants(part.__name__)]:
        folder = bench.folder([boards.minesrev_file([game]) for game in games])
        for on_files in parts:
            on_files(bench, folder)
