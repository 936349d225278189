"""Times gridmatch, and exits 1 if an answer differs from the peer's or a target is missed.

The peers need g++, LEMON and SuiteSparse (Debian: liblemon-dev, libsuitesparse-dev). Memory is measured with
GNU time, and `datasets` needs tar and zstd. Build first, with `cargo build --release`.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from random import Random

from . import commands, datasets, race, scale, search, sweep
from .harness import Bench

SUITES = {"race": race, "sweep": sweep, "search": search, "commands": commands, "datasets": datasets, "scale": scale}


def main() -> None:
    suites = "\n".join(f"  {name:9} {module.__doc__}" for name, module in SUITES.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog=f"suites:\n{suites}",
        formatter_class=argparse.RawTextHelpFormatter,
    )
    parser.add_argument("suite", nargs="?", default="race", choices=SUITES)
    parser.add_argument("only", nargs="*", metavar="WORD", help="run only the rows whose name has one of these")
    parser.add_argument("--binary", type=Path, default=Path(__file__).parents[2] / "target/release/gridmatch")
    parser.add_argument("--seed", type=int, default=Random().randrange(10**6), help="default: a new one")
    parser.add_argument("--runs", type=int, default=5, help="timed runs after the warm-up")
    parser.add_argument("--one-core", action="store_true", help="pin both sides to one core; the target is 3x")
    args = parser.parse_intermixed_args()
    if args.one_core:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"seed {args.seed}, {len(os.sched_getaffinity(0))} core(s), median of {args.runs} runs")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(
            args.binary.resolve(), Path(work), args.seed, Random(args.seed), args.runs, args.one_core, args.only
        )
        SUITES[args.suite].run(bench)
    sys.exit(f"missed: {', '.join(bench.missed)}" if bench.missed else 0)


main()
