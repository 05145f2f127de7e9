"""What recording adds to R's time on the UN job, and how long its replay takes."""

import json
import sys

from benchmarks.harness import Figures, Setup, program, table, timed
from polisemi.r.scripts.running import RECORDER


def run(setup: Setup) -> None:
    paths = setup.speeches(1991, 2017), setup.seeds, setup.scratch / "out"
    given = ", ".join(json.dumps(str(path)) for path in paths)
    job = json.dumps(str(program("un.R")[1]))
    script, record = setup.scratch / "job.R", setup.scratch / "job.record"
    script.write_text(f"commandArgs <- function(...) c({given})\nsource({job})\n", "utf-8")

    def in_r(*arguments: object) -> Figures:
        seconds, output = timed("Rscript", *arguments)
        return {"seconds": seconds, "memory": json.loads(output.splitlines()[-1])["memory"]}

    found = setup.medians(
        plain=lambda: in_r(script), recorded=lambda: in_r(RECORDER, script, record)
    )
    table(
        "The UN job in R",
        ["run", "seconds", "peak memory, GB"],
        ([name, *figures.values()] for name, figures in found.items()),
    )
    seconds, report = timed(sys.executable, "-m", "polisemi", "verify", record)
    added = found["recorded"]["seconds"] / found["plain"]["seconds"] - 1
    print(f"\nRecording adds {added:.0%}, and writes {record.stat().st_size / 2**20:.0f} MB.")
    print(f"Checking the record takes {seconds:.1f} seconds:\n\n{report}")
