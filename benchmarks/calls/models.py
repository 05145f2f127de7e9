"""Newsmap and wordmap, the seeded HMM, dynamic topics, measures of topics, and embeddings."""

from typing import Any

import numpy as np

from benchmarks.calls import Call, alone, beside_r


def as_word_lists(x: Any) -> list[list[str]]:
    """Return the documents of a dfm as the peers take them."""
    words = np.array(x.features)[x.matrix.indices].repeat(x.matrix.data.astype(int))
    return [part.tolist() for part in np.split(words, x.row_sums().astype(int).cumsum()[:-1])]


def tomotopy_dtm(documents: list[list[str]], years: list[int], k: int) -> Any:
    """Fit with the 200 sweeps that the suite `dtm` compares for quality."""
    import tomotopy

    distinct, periods = np.unique(years, return_inverse=True)
    model = tomotopy.DTModel(k=k, t=len(distinct), seed=1)
    for document, period in zip(documents, periods.tolist(), strict=True):
        if document:
            model.add_doc(document, timepoint=period)
    model.train(200, workers=1)
    return model


def tomotopy_coherence(x: Any) -> Any:
    """Return a function from a table of terms to their UMass coherence in the documents of `x`."""
    from tomotopy.coherence import Coherence
    from tomotopy.utils import Corpus

    corpus = Corpus()
    for document in as_word_lists(x):
        corpus.add_doc(document)

    def scores(top: Any) -> list[float]:
        measure = Coherence(corpus, "u_mass", targets=set(top.to_numpy().ravel()))
        return [measure.get_score(top[topic].tolist()) for topic in top]

    return scores


OBJECTS = {
    "seed_y": "dfm(tokens_lookup(words, seeds), tolower=False)",
    "seed_x": "dfm_trim(x, min_termfreq=1 if name == 'short' else 10)",
    "some_y": "tenth(seed_y)",
    "some_x": "tenth(seed_x)",
    "newsmap_fit": "textmodel_newsmap(seed_x, seed_y)",
    "wordmap_fit": "textmodel_wordmap(some_x, some_y)",
    "hmm_fit": "textmodel_seededhmm(seed_x, seed_y)",
    # About 20,000 tokens, or on the UN speeches a hundredth, in three periods.
    "dated_x": "dfm_trim(dfm(tokens_chunk(long, 200))[:: 100 if name[:2] == 'un' else 1][:1500]"
    "[: None if name[:2] == 'un' else 100], min_termfreq=1 if name == 'short' else 3)",
    "dated_years": "(2000 + np.arange(len(dated_x)) * 3 // len(dated_x)).tolist()",
    "dated_lists": "as_word_lists(dated_x)",
    "dtm_fit": "textmodel_dtm(dated_x, 5, time=dated_years, seed=1)",
    "rough_lda": "textmodel_lda(some_x, 8, max_iter=100, batch_size=0.1, seed=1)",
    "rough_terms": "terms(rough_lda)",
    "umass": "tomotopy_coherence(some_x)",
    "few_sentences": "list(sentences[:30])",
}

CALLS = [
    *(
        Call(f"{code}.model", r=f"{code}$model", label=code)
        for code in (
            "textmodel_newsmap(seed_x, seed_y)",
            "textmodel_wordmap(seed_x, seed_y)",
            'textmodel_newsmap(some_x, some_y, entropy="average")',
        )
    ),
    *beside_r("""
        afe(seed_x, seed_y)
        predict(newsmap_fit)
        predict(wordmap_fit, some_x)
        coef(newsmap_fit)
    """),
    Call("as_dictionary(wordmap_fit)", r="as.dictionary(wordmap_fit)"),
    Call("summary(newsmap_fit)", r="summary(newsmap_fit)", agrees=False),
    Call(
        "textmodel_dtm(dated_x, 5, time=dated_years, seed=1)",
        peer="tomotopy: tomotopy_dtm(dated_lists, dated_years, 5)",
        agrees=False,
    ),
    Call("semantic_coherence(rough_lda)", peer="tomotopy: umass(rough_terms)", agrees=False),
    *alone("""
        textmodel_seededhmm(seed_x, seed_y)
        predict(hmm_fit, seed_x)
        coef(hmm_fit)
        predict(dtm_fit, dated_x, time=dated_years)
        period_terms(dtm_fit)
        word_path(dtm_fit, "topic1")
        unit_table(hmm_fit)
        predict(rough_lda, dated_x)
        prevalence(rough_lda, "year")
        frex_terms(rough_lda)
        exclusivity(rough_lda)
        choose_k(dated_x, [3, 6], max_iter=100, seed=1)
    """),
    Call("embed(few_sentences)", inputs=("short", "tweets", "ja", "ru")),
]
