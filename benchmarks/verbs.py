"""Each verb on the UN speeches of 1991-2017, beside quanteda and quanteda.textstats."""

import json
import math
import statistics

from benchmarks.harness import Setup, agree, job, table

# Written so that both languages can run them. The jobs define the inputs:
#   speeches, sentences  corpora           toks, words  the sentences' tokens, all and cleaned
#   long                 words by speech   x, by_speech  dfms of words and of long
#   links                an fcm of words
#   few, some            500 speeches and 20,000 of words, where R would take too long on all
CALLS = """
corpus_reshape(speeches, "sentences")
corpus_reshape(sentences, "documents")
corpus_reshape(speeches, "paragraphs")
corpus_subset(sentences, recent)
corpus_sample(sentences, seed=1)
corpus_group(sentences, countries)
corpus_segment(speeches, "Mr.", valuetype="fixed")
corpus_trim(few, min_ntoken=10)
corpus_chunk(few, 100)
tokens(sentences, remove_punct=TRUE)
tokens(speeches)
tokens(sentences, what="fasterword")
tokens_tolower(toks)
tokens_remove(toks, stopwords("en"), padding=TRUE)
tokens_keep(toks, seeds, window=5)
tokens_compound(toks, seeds)
tokens_lookup(toks, seeds)
tokens_lookup(toks, large)
tokens_lookup(toks, places, levels=3, nested_scope="dictionary")
tokens_annotate(toks, seeds)
tokens_ngrams(words, 2)
tokens_skipgrams(long, 2, c(0, 1))
tokens_wordstem(words)
tokens_replace(toks, c("peace*", "war*"), c("peace", "war"))
tokens_split(toks, "-")
tokens_segment(long, "president")
tokens_chunk(long, 20)
tokens_group(words, countries)
tokens_sample(words, seed=1)
tokens_subset(words, recent)
tokens_trim(words, min_termfreq=10)
kwic(toks, seeds)
kwic(toks, phrase("human right*"))
index(toks, seeds)
ntoken(toks)
ntype(toks)
dfm(words)
dfm(long)
dfm_trim(x, min_termfreq=10)
dfm_remove(x, "un*")
dfm_lookup(x, large)
dfm_subset(x, recent)
dfm_sample(x, seed=1)
dfm_group(x, countries)
dfm_weight(x, "prop")
dfm_weight(x, "logcount")
dfm_tfidf(x)
dfm_match(x, rev(featnames(x)))
dfm_sort(x)
dfm_wordstem(x)
dfm_toupper(x)
dfm_compress(x)
docfreq(x)
topfeatures(x)
convert(x, "tripletlist")
fcm(words, context="window")
fcm(x)
fcm_keep(links, "s*")
textstat_collocations(some, min_count=5)
textstat_collocations(some, size=3, min_count=5)
textstat_frequency(x)
textstat_keyness(x, recent)
textstat_simil(by_speech, method="cosine")
textstat_dist(by_speech)
textstat_entropy(x)
textstat_lexdiv(by_speech)
textstat_summary(some)
""".strip().splitlines()

_TOO_QUICK = 0.05  # seconds in R, below which a ratio says little


def run(setup: Setup) -> None:
    calls = setup.scratch / "calls.json"
    calls.write_text(json.dumps(CALLS))
    arguments = setup.speeches(1991, 2017), setup.data / "dictionaries", calls
    job("verbs.py", *arguments)  # fills the compile cache
    ours, theirs = job("verbs.py", *arguments), job("verbs.R", *arguments)
    for call in CALLS:
        sizes = zip(ours[call]["sizes"], theirs[call]["sizes"], strict=True)
        agree(all(math.isclose(a, b, rel_tol=1e-9) for a, b in sizes), call)

    seconds = {call: (ours[call]["seconds"], theirs[call]["seconds"]) for call in CALLS}
    ratios = {call: r / mine for call, (mine, r) in seconds.items() if r >= _TOO_QUICK}
    mean = statistics.geometric_mean(ratios.values())
    table(
        f"Verbs, in seconds. The geometric mean of the ratios is {mean:.1f}.",
        ["call", "polisemi", "R", "ratio"],
        (
            [f"`{call}`", *(f"{s:.3f}" for s in seconds[call]), f"{ratios[call]:.1f}"]
            for call in sorted(ratios, key=ratios.__getitem__)
        ),
    )
