"""Latent semantic scaling, beside R."""

from benchmarks.calls import Call, beside_r

OBJECTS = {
    "lss_poles": "seedwords('sentiment')",
    "lss_fit": "textmodel_lss(x, lss_poles, k=100)",
}

CALLS = [
    Call(
        "textmodel_lss(x, lss_poles, k=300).beta",
        r="textmodel_lss(x, lss_poles, k=300)$beta",
        label="textmodel_lss(x, seeds, k=300)",
    ),
    Call(
        "as_textmodel_lss(lss_fit, lss_poles).beta", r="as.textmodel_lss(lss_fit, lss_poles)$beta"
    ),
    Call("as_seedwords(seeds)", r="as.seedwords(seeds)"),
    *beside_r("""
        predict(lss_fit, x, se_fit=True)
        seedwords('sentiment')
    """),
]
