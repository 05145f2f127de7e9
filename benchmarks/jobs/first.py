"""A user's first script: first.py FOLDER TASK. It prints a number to compare with first.R's."""

import json
import sys
from pathlib import Path

import pandas as pd

import polisemi as ps

folder, task = Path(sys.argv[1]), sys.argv[2]
seeds = ps.dictionary(file=folder / "seeds.yml")
texts = ps.corpus_reshape(ps.corpus(pd.read_parquet(folder / "speeches.parquet")))
toks = ps.tokens_remove(ps.tokens(texts, remove_punct=True), ps.stopwords("en"))
x = ps.dfm(toks)
tasks = {
    "dfm": x.sum,
    "textmodel_newsmap": lambda: ps.predict(
        ps.textmodel_newsmap(x, ps.dfm(ps.tokens_lookup(toks, seeds)))
    ).count(),
    "textstat_collocations": lambda: ps.textstat_collocations(toks).z.sum(),
    "textstat_simil": lambda: ps.as_matrix(ps.textstat_simil(x)).sum(axis=None),
    "fcm": lambda: ps.fcm(x).sum(),
    "textmodel_lda": lambda: ps.textmodel_lda(x, 5, seed=1).theta.iloc[:, 0].sum(),
    "textstat_keyness": lambda: ps.textstat_keyness(ps.dfm_group(x)).chi2.sum(),
    "textmodel_wordfish": lambda: abs(ps.textmodel_wordfish(ps.dfm_group(x)).theta).sum(),
    "stm": lambda: ps.stm(ps.dfm_trim(x, min_docfreq=2), K=3, verbose=False).theta.size,
    "keyATM": lambda: (
        ps.keyATM(
            ps.keyATM_read(x),
            model="base",
            no_keyword_topics=2,
            keywords={"un": ["united", "nations"], "world": ["world", "people"]},
            options={"seed": 1},
        )
        .theta.iloc[:, 0]
        .sum()
    ),
}
print(json.dumps({"result": float(tasks[task]())}))
