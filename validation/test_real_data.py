"""Sentences and tokens of real corpora equal a live R's. These need --data."""

import pandas as pd
import pytest

import polisemi as ps
from validation import live
from validation.chain import R

CORPORA = {
    "un": lambda data: ps.corpus(pd.read_parquet(data / "ungdc" / "ungdc.parquet")),
    "udhr": lambda data: ps.corpus(
        ps.read_rdata(data / "r_objects" / "quanteda.corpora__data_corpus_udhr.rda")[
            "data_corpus_udhr"
        ]
    ),
}


@pytest.mark.parametrize("verb", ["corpus_reshape", "tokens"])
@pytest.mark.parametrize("name", CORPORA)
def test_real_corpus(data, tmp_path, name, verb):
    live.require("quanteda")
    x = CORPORA[name](data)
    ps.write_rds(x, tmp_path / "corpus.rds", compress=False)
    there = getattr(R.read(str(tmp_path / "corpus.rds")), verb)()
    live.answers([there.saveRDS(str(tmp_path / "result.rds"), compress=False)])
    ours = getattr(ps, verb)(x)
    if verb == "tokens":  # see "Greek iota" in docs/differences.md
        ours = ps.tokens_remove(ours, "^\u03b9+$", valuetype="regex")
    assert (comparison := ps.compare(ours, ps.read_rds(tmp_path / "result.rds"))), comparison
