"""Follow a topic of the UN General Debate from 1946 to 2024, and draw the manual's pictures.

    python examples/un_dynamic_topics.py DATA docs/images

DATA has ungdc/ungdc.parquet, the UN General Debate corpus of Jankin, Baturo and Dasandi.
"""

import sys
from pathlib import Path

import pandas as pd

import polisemi as ps

data, pictures = map(Path, sys.argv[1:])
x = (
    ps.corpus(pd.read_parquet(data / "ungdc" / "ungdc.parquet"))
    .pipe(ps.tokens, remove_punct=True, remove_numbers=True)
    .pipe(ps.tokens_remove, ps.stopwords("en"))
    .pipe(ps.dfm)
    .pipe(ps.dfm_trim, min_termfreq=50)
    .pipe(ps.dfm_trim, max_docfreq=0.6, docfreq_type="prop")
)
model = ps.textmodel_dtm(x, 16, time="year", interval=5, seed=1)
print(ps.terms(model, 8).T.to_string(header=False))

topic = model.phi["palestinian"].idxmax()
words = ["palestine", "palestinian", "lebanon", "gaza", "algeria", "refugees"]
ps.save_plot(ps.textplot_word_path(model, topic, words), pictures / "topics-path.png", dpi=110)
ps.save_plot(ps.textplot_period_terms(model, topic, 8), pictures / "topics-terms.png", dpi=110)
