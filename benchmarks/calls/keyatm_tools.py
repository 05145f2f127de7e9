"""What is done with keywords and with a fitted keyATM, beside R."""

from benchmarks.calls import Call, alone, beside_r, with_library

_FIT = "keyATM(ka_docs, {!r}, 3, ka_words, model_settings={}, options=ka_options, keep=['Z', 'S'])"

OBJECTS = {
    "ka_docs": "keyATM_read(keyatm_x)",
    "ka_seeds": "dictionary(as_list(seeds, flatten=True))",
    "ka_words": "refine_keywords(read_keywords(docs=keyatm_x, dictionary=ka_seeds), keyatm_x)",
    "ka_options": "dict(seed=1, iterations=40, thinning=2, store_theta=True, store_pi=True)",
    "ka_half": "np.arange(len(keyatm_x)) * 2 // len(keyatm_x) + 1",
    "ka_by": "dict(covariates_data=pd.DataFrame({'half': ka_half}), covariates_formula='~half')",
    "ka_cov": _FIT.format("covariates", "ka_by"),
    "ka_time": _FIT.format("dynamic", "dict(time_index=ka_half, num_states=2)"),
    "ka_rows": "covariates_get(ka_cov)",
    "ka_strata": "by_strata_DocTopic(ka_cov, 'half', ['first', 'second'])",
}

_CALLS = [
    *beside_r("""
        read_keywords(docs=ka_docs, dictionary=ka_seeds)
        refine_keywords(ka_words, ka_docs)
        top_words(ka_cov)
        top_topics(ka_cov)
        top_docs(ka_cov)
        covariates_get(ka_cov)
        semantic_coherence(ka_cov, ka_docs, n=3)
        values_fig(visualize_keywords(ka_docs, ka_words))
        values_fig(plot_alpha(ka_time))
        values_fig(plot_modelfit(ka_time))
        values_fig(plot_pi(ka_time))
        values_fig(plot_topicprop(ka_time))
        values_fig(plot_timetrend(ka_time))
    """),
    *beside_r(
        """
        by_strata_TopicWord(ka_cov, ka_docs, ka_half)
        covariates_info(ka_cov)
        """,
        agrees=False,
    ),
    Call(
        "predict(ka_cov, ka_rows, posterior_mean=False, seed=1)",
        r="predict(ka_cov, as.matrix(ka_rows), posterior_mean=FALSE)",
    ),
    Call(
        "by_strata_DocTopic(ka_cov, 'half', ['first', 'second']).tables",
        r="by_strata_DocTopic(ka_cov, 'half', c('first', 'second'))$tables",
    ),
    *alone("""
        plot_strata_doctopic(ka_strata)
        predict(ka_cov, keyatm_x)
    """),
]

CALLS = with_library("keyATM", _CALLS)
