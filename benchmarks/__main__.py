"""Runs the benchmarks, and prints their tables in Markdown."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import bridge, geo, gibbs, r_files, startup, un_job, verbs
from benchmarks.harness import Setup

SUITES = {
    "un": un_job.run,
    "gibbs": gibbs.run,
    "startup": startup.run,
    "files": r_files.run,
    "bridge": bridge.run,
    "verbs": verbs.run,
    "geo": geo.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument("--data", type=Path, required=True, help="has ungdc/ and dictionaries/")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each; the median counts")
    parser.add_argument("--every-k", action="store_true", help="time every k from 5 to 100")
    args = parser.parse_args()
    if unknown := set(args.suites) - SUITES.keys():
        parser.error(f"no such suite: {', '.join(unknown)}")
    for name in args.suites or SUITES:
        with tempfile.TemporaryDirectory() as scratch:
            SUITES[name](Setup(args.data, Path(scratch), args.repeat, args.every_k))


main()
