"""The functions of a structural topic model, beside R on the same model."""

from benchmarks.calls import Call, alone, with_library

OBJECTS = {
    "stm_x": "dfm_trim(x[:2000], min_docfreq=1 if name == 'short' else 5)"
    ".assign(place=np.arange(len(x[:2000])))",
    "stm_corpus": "convert(stm_x, to='stm')",
    "stm_documents": "stm_corpus['documents']",
    "stm_vocab": "stm_corpus['vocab']",
    "stm_meta": "stm_corpus['meta'][['place']].reset_index(drop=True)",
    "stm_model": "stm(stm_x, K=20, prevalence='~ s(place)', max_em_its=10, verbose=False)",
    "stm_effect": "estimateEffect('~ s(place)', stm_model, seed=1)",
    "stm_missing": "make_heldout(stm_documents, stm_vocab, seed=1).missing",
    "stm_search": "searchK(stm_x, K=[5, 10], max_em_its=2, verbose=False, seed=1)",
    "stm_runs": "selectModel(stm_x, K=5, runs=2, max_em_its=2, verbose=False, seed=1)",
}
_FEW = "max_em_its=2, verbose=False, seed=1"

_INPUTS = ("short", "un")
# R's code, where it is not the same.
_BESIDE_R = {
    "labelTopics(stm_model)": "",
    "sageLabels(stm_model)": "",
    "findThoughts(stm_model)": "",
    "topicCorr(stm_model)": "",
    "checkResiduals(stm_model, stm_documents)": "",
    "semanticCoherence(stm_model, stm_documents)": "",
    "asSTMCorpus(stm_x)": "",
    "prepDocuments(stm_documents, stm_vocab, stm_meta)": "",
    "thetaPosterior(stm_model, 10)": "",
    "estimateEffect('~ s(place)', stm_model, stm_meta)": (
        "estimateEffect(~ s(place), stm_model, stm_meta)"
    ),
    "estimateEffect('~ place', stm_model, stm_meta, uncertainty='Local', nsims=3)": (
        "estimateEffect(~ place, stm_model, stm_meta, 'Local', stm_documents, 3)"
    ),
    "summary(stm_effect)": "",
    "make_heldout(stm_documents, stm_vocab)": "make.heldout(stm_documents, stm_vocab)",
    "eval_heldout(stm_model, stm_missing)": "eval.heldout(stm_model, stm_missing)",
}

CALLS = [
    *with_library(
        "stm",
        [Call(code, in_r or code, inputs=_INPUTS) for code, in_r in _BESIDE_R.items()],
    ),
    *alone(
        f"""
        alignCorpus(stm_corpus, stm_vocab[::2], verbose=False)
        convertCorpus(stm_documents, stm_vocab)
        findTopic(stm_model, "peace", verbose=False)
        make_dt(stm_model, stm_meta)
        makeDesignMatrix("~ s(place)", stm_meta, stm_meta)
        searchK(stm_x, K=[5, 10], {_FEW})
        selectModel(stm_x, K=5, runs=2, {_FEW})
        manyTopics(stm_x, K=5, runs=2, {_FEW})
        textplot_stm(stm_model)
        textplot_estimateEffect(stm_effect, "place", method="continuous")
        textplot_topicCorr(topicCorr(stm_model))
        textplot_searchK(stm_search)
        textplot_selectModel(stm_runs)
        topicQuality(stm_model)
        """,
        inputs=_INPUTS,
    ),
]
