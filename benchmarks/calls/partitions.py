"""A corpus in partitions, on Dask's threads and on worker processes. R has no counterpart."""

import sys  # noqa: F401  (a call names it)

from benchmarks.calls import Call, alone

OBJECTS = {
    "parted": "partition(few, 4)",
    "parted_words": "tokens(corpus_reshape(parted), remove_punct=True).persist()",
    "parted_x": "dfm(parted_words)",
    "parted_y": "dfm(tokens_lookup(parted_words, seeds))",
    "parted_topics": "classify(parted, seeds, language=None).topics",
    "parted_file": "write_table(convert(few), folder / 'few.parquet') or folder / 'few.parquet'",
}

CALLS = [
    *alone("""
        partition(folder / 'speeches.parquet')
        partition(few, 4).compute()
        dfm(tokens(parted))
        textmodel_newsmap(parted_x, parted_y)
        classify(parted, seeds, language=None).counts
        write_table(parted_topics, folder / 'parted.csv')
    """),
    Call(
        "textmodel_lda(parted_x, 10, max_iter=100, seed=1).phi",
        label="textmodel_lda(parted_x, 10)",
        inputs=("short", "long", "ru"),
    ),
    Call(
        "run(sys.executable, '-m', 'polisemi', 'classify', parted_file, '--workers', 2, "
        "'--dictionary', folder / 'seeds.yml', '--out', folder / 'parted')",
        label="polisemi classify --workers 2",
        inputs=("un",),  # mostly start-up: the suite `scale` has larger inputs
    ),
]
