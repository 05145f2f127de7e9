"""Dynamic topics for the whole UN corpus, and at the size of the paper's House of Commons.

The second repeats the speeches to the size of Herzog, John and Mikhaylov's corpus, and stops at
`max_iter`.
"""

from benchmarks.harness import Setup, job, table


def run(setup: Setup) -> None:
    speeches = setup.data / "ungdc" / "ungdc.parquet"
    columns = ["documents", "words", "tokens", "periods", "iterations", "seconds", "peak GB"]
    runs = ((size, job("dtm_size.py", speeches, size)) for size in ("un", "paper"))
    table(
        "22 dynamic topics, once each. The memory is the whole process's, from reading the texts",
        ["size", *columns],
        ([size, *(figures[name] for name in columns)] for size, figures in runs),
    )
