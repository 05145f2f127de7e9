"""Latent semantic scaling, beside R."""

from dataclasses import replace

from benchmarks.calls import Call, alone, beside_r

OBJECTS = {
    "lss_x": "dfm_trim(x[-159_944:], min_termfreq=10)",  # of the UN speeches, 2008 to 2017
    "lss_poles": "seedwords('sentiment')",
    "lss_fit": "textmodel_lss(lss_x, lss_poles, k=100)",
    "lss_dated": "pd.DataFrame({'fit': np.sin(np.arange(5000)), "
    "'date': pd.date_range('2000-01-01', periods=5000).date})",
}

_FITTED = [  # on the UN speeches alone, as other inputs lack the seed words
    Call(
        "textmodel_lss(lss_x, lss_poles, k=300).beta",
        r="textmodel_lss(lss_x, lss_poles, k=300)$beta",
        label="textmodel_lss(x, seeds, k=300)",
    ),
    Call(
        "as_textmodel_lss(lss_fit, lss_poles).beta", r="as.textmodel_lss(lss_fit, lss_poles)$beta"
    ),
    Call("smooth_lss(lss_dated)", r="smooth_lss(lss_dated)", agrees=False),
    *beside_r("""
        predict(lss_fit, lss_x, se_fit=True)
        bootstrap_lss(lss_fit, mode='coef')
        optimize_lss(lss_fit, newdata=lss_x)
        cohesion(lss_fit)
        textstat_context(words, 'secur*')
        char_context(words, 'secur*')
    """),
    *alone("""
        textplot_simil(lss_fit)
        textplot_components(lss_fit)
    """),
]

_ANYWHERE = [
    Call("as_seedwords(seeds)", r="as.seedwords(seeds)"),
    Call("seedwords('sentiment')", r="seedwords('sentiment')"),
]

CALLS = [
    replace(call, r=call.r and f"suppressPackageStartupMessages(library(LSX)); {call.r}")
    for call in (*(replace(call, inputs=("un",)) for call in _FITTED), *_ANYWHERE)
]
