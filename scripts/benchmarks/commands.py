"""every other command, on small and large inputs"""

from pathlib import Path

from . import race
from .harness import Bench, timed, with_count


def against_solve(bench: Bench, name: str) -> None:
    load = race.WORKLOADS[name]
    inputs, answers = bench.folder(load.make(bench)), bench.fresh()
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
        rate(bench, f"{name}, validate", inputs, bench.median_of(lambda: timed([bench.binary, "validate", inputs])))


def rate(bench: Bench, name: str, folder: Path, milliseconds: float) -> None:
    speed = sum(file.stat().st_size for file in folder.rglob("*.in")) / 1e3 / milliseconds
    bench.verdict(name, f"{milliseconds:7.1f} ms  {speed:.0f} MB/s  target 300 MB/s", speed >= 300)


def generate(bench: Bench, flags: str) -> None:
    folders = [bench.fresh() for _ in range(bench.runs + 1)]
    unused = iter(folders)
    time = bench.median_of(lambda: timed([bench.binary, "gen", *flags.split(), "-o", next(unused)]))
    rate(bench, f"gen {flags}\n{'':34}", folders[0], time)


def run(bench: Bench) -> None:
    for name in filter(bench.wants, race.WORKLOADS):
        against_solve(bench, name)
    if bench.wants("gen"):
        generate(bench, "minesrev --cases 40000")
        generate(bench, "minesrev --size 9x9 --cases 500000")
        generate(bench, "minesrev --family triangles --size 6000x6000")
        generate(bench, "minesrev --family spiral --size 6000x6000")
        generate(bench, "skandi --size 500x500 --files 200")
        generate(bench, "skandi --size 5000000x5")
    if bench.wants("show"):
        for side, flags in [(50, []), (500, ["--svg", "-"]), (6000, ["--crop", "1-40,1-40"])]:
            source = bench.folder([bench.file("minesrev", side, side, density=0.12)]) / "0.in"
            time = timed([bench.binary, "show", source, *flags])
            print(f"{f'show {side}x{side}':34} {time:7.1f} ms  {' '.join(flags)}")
    if bench.wants("report"):
        output = bench.fresh()
        bench.solve(bench.folder([with_count(race.judge_boards(bench, 50))]), output)
        print(f"{'report, 50 cases':34} {timed([bench.binary, 'report', output, '--html', '-']):7.1f} ms")
