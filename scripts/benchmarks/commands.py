"""every other command, on small and large inputs"""

import csv
import subprocess
from pathlib import Path
from statistics import median

from . import race
from .harness import Bench, Command, timed, with_count


def against_solve(bench: Bench, name: str) -> None:
    load = race.WORKLOADS[name]
    inputs, answers = bench.folder(load.make(bench.random)), bench.fresh()
    bench.solve(inputs, answers)
    certify = bench.race(load.puzzle, inputs, lambda output: bench.solve(inputs, output, "--certify"))
    bench.report(f"{name}, --certify", certify, 0.5)
    solve = bench.median_of(lambda: bench.solve(inputs, bench.fresh()))
    verify = bench.median_of(lambda: timed([bench.binary, "verify", inputs, "--answers", answers]))
    figures = f"{verify:7.1f} ms  {verify / solve:.2f}x the time of solve  target 2x or less"
    bench.verdict(f"{name}, verify", figures, verify <= 2 * solve)
    if load.puzzle == "minesrev":
        output = bench.fresh()
        clicks = bench.solve(inputs, output, "--clicks")
        megabytes = sum(file.stat().st_size for file in output.glob("*.clicks")) / 1e6
        print(f"{name + ', --clicks':34} {clicks:7.1f} ms  for {megabytes:.0f} MB of clicks")
    if load.puzzle == "skandi" and name != "skandi-tiny" or name == "mines-files":
        check = bench.median_of(lambda: timed([bench.binary, "check", inputs / "0.in", answers / "0.out"]))
        print(f"{name + ', check one file':34} {check:7.1f} ms")
    if name.endswith("-files"):
        rate(bench, f"{name}, validate", inputs, [bench.binary, "validate", inputs])


def rate(bench: Bench, name: str, folder: Path, command: Command) -> None:
    milliseconds = bench.median_of(lambda: timed(command))
    speed = sum(file.stat().st_size for file in folder.iterdir()) / 1e3 / milliseconds
    bench.verdict(name, f"{milliseconds:7.1f} ms  {speed:.0f} MB/s  target 300 MB/s", speed >= 300)


def generate(bench: Bench, flags: str) -> None:
    """The target is for gen itself, so its output is discarded. The time to disk is shown beside it."""
    folder, command = bench.fresh(), [str(bench.binary), "gen", *flags.split()]
    to_disk = timed([*command, "-o", folder])
    rate(bench, f"gen {flags} ({to_disk:.0f} ms to disk)\n{'':34}", folder, command)


def timing(bench: Bench, puzzle: str, side: int, density: float) -> None:
    """How much a repeat flatters a board's time, back to back and as --repeat orders it."""

    def solve_ns(boards: list[bytes], *flags: str) -> list[int]:
        output = bench.fresh()
        bench.solve(bench.folder([with_count(boards)]), output, "-j1", *flags)
        with open(output / "results.csv") as table:
            return [int(row["solve_ns"]) for row in csv.DictReader(table)]

    boards = bench.boards(puzzle, side, side, 1000, density=density)
    among_others = median(solve_ns(boards)[500:])
    back_to_back = median(median(solve_ns([board] * 200)) for board in boards[-20:])
    repeated = median(solve_ns([board], "--repeat=9")[0] for board in boards[-20:])
    figures = f"among others {among_others:.0f} ns  back to back {back_to_back:.0f} ns  --repeat {repeated:.0f} ns"
    print(f"{f'timing, {puzzle} {side}x{side}':34} {figures}")


def run(bench: Bench) -> None:
    for name in filter(bench.wants, race.WORKLOADS):
        against_solve(bench, name)
    if bench.wants("gen"):
        generate(bench, "minesrev --cases 40000")
        generate(bench, "minesrev --size 9x9 --cases 500000")
        generate(bench, "minesrev --family triangles --size 6000x6000")
        generate(bench, "minesrev --family spiral --size 6000x6000")
        generate(bench, "skandi --size 500x500 --cases 200")
        generate(bench, "skandi --size 5000000x5")
    if bench.wants("show"):
        for side, flags in [(50, []), (500, ["--svg", "-"]), (6000, ["--crop", "1-40,1-40"])]:
            source = bench.folder([bench.file("minesrev", side, side, density=0.12)]) / "0.in"
            time = timed([bench.binary, "show", source, *flags])
            print(f"{f'show {side}x{side}':34} {time:7.1f} ms  {' '.join(flags)}")
    if bench.wants("report"):
        output = bench.fresh()
        bench.solve(bench.folder([race.judge_file(bench.random, 50)]), output)
        print(f"{'report, 50 cases':34} {timed([bench.binary, 'report', output, '--html', '-']):7.1f} ms")
    if bench.wants("timing"):
        timing(bench, "minesrev", 50, 0.12)
        timing(bench, "skandi", 50, 0.2)
    if bench.wants("library"):
        subprocess.run(["cargo", "bench", "--quiet", "--bench", "library"], cwd=Path(__file__).parent, check=True)
