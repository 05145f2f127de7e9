"""Reading and writing the UN job's tokens and dfm, beside R and the rdata package."""

from functools import partial

from benchmarks.harness import Setup, agree, job, table

METHODS = ("none", "gzip", "bzip2", "xz")


def run(setup: Setup) -> None:
    folder = setup.scratch
    job("files.R", "make", folder, setup.speeches(1991, 2017))
    job("files.py", "polisemi", folder, "none")  # fills the compile cache
    rows = []
    for method in METHODS:
        contestants = {
            "r": partial(job, "files.R", "time", folder, method),
            "ours": partial(job, "files.py", "polisemi", folder, method),
        }
        slow = method in ("bzip2", "xz")  # both sides spend their time in the same library
        figures = (
            {k: run() for k, run in contestants.items()} if slow else setup.medians(**contestants)
        )
        agree(job("files.R", "check", folder, method)["identical"], f"the files, with {method}")
        peer = job("files.py", "rdata", folder, method) if method == "gzip" else {}
        for step, r in figures["r"].items():
            if step != "process":
                ours = figures["ours"][step]
                others = [peer[step], f"{peer[step] / ours:.0f}"] if step in peer else ["", ""]
                rows.append([f"{step}, {method}", ours, r, f"{r / ours:.1f}", *others])
    table("R's files, in seconds", ["job", "polisemi", "R", "ratio", "rdata", "ratio"], rows)
