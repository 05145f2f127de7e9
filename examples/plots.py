"""Draws the pictures of docs/plots.md from the inaugural addresses.

python examples/plots.py docs/images
"""

import sys
from importlib.resources import files
from pathlib import Path

import polisemi as ps

folder = Path(sys.argv[1])
recent = ps.corpus_subset(ps.data_corpus_inaugural, "Year > 1960")
toks = ps.tokens_remove(ps.tokens(recent, remove_punct=True), ps.stopwords("en"))
parties = ps.dfm_group(ps.dfm(toks), "Party")
seeds = ps.dictionary(file=str(files("polisemi.data") / "inaugural_seeds.yml"))

plots = {
    "keyness": ps.textplot_keyness(ps.textstat_keyness(parties, "Democratic"), n=8),
    "cloud": ps.textplot_wordcloud(parties, comparison=True, max_words=120),
    "prevalence": ps.textplot_prevalence(ps.classify(ps.data_corpus_inaugural, seeds), time="Year"),
}
for name, plot in plots.items():
    ps.save_plot(plot, folder / f"plots-{name}.png", dpi=110)
