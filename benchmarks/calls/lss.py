"""Latent semantic scaling, beside R."""

from dataclasses import replace

from benchmarks.calls import Call, alone, beside_r, with_library

OBJECTS = {
    "lss_x": "dfm_trim(dfm_some, min_termfreq=10)",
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
    Call("smooth_lss(lss_dated)", r="smooth_lss(lss_dated)"),
    *beside_r("""
        predict(lss_fit, lss_x, se_fit=TRUE)
        bootstrap_lss(lss_fit, mode='coef')
        optimize_lss(lss_fit, newdata=lss_x)
        cohesion(lss_fit)
        textstat_context(some, 'secur*')
        char_context(some, 'secur*')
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

CALLS = with_library("LSX", [*(replace(call, inputs=("un",)) for call in _FITTED), *_ANYWHERE])
