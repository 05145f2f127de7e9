"""Runs the benchmarks, and prints their tables in Markdown."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.corpora import INPUTS
from benchmarks.harness import Setup
from benchmarks.suites import SUITES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument("--data", type=Path, required=True, help="has ungdc/ and dictionaries/")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each; the median counts")
    parser.add_argument("--thorough", action="store_true", help="also the runs that take longest")
    parser.add_argument(
        "--only", default="", metavar="REGEX", help="which calls, sets or rows of a suite"
    )
    parser.add_argument(
        "--inputs", nargs="+", choices=INPUTS, default=list(INPUTS), help="its inputs"
    )
    args = parser.parse_args()
    if unknown := set(args.suites) - SUITES.keys():
        parser.error(f"no such suite: {', '.join(unknown)}")
    for name in args.suites or SUITES:
        with tempfile.TemporaryDirectory() as scratch:
            setup = Setup(
                args.data, Path(scratch), args.repeat, args.thorough, args.only, args.inputs
            )
            suite = import_module(SUITES[name])
            print(f"\n{suite.__doc__}", flush=True)
            suite.run(setup)


main()
